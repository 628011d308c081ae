package dev.snowfence.bench.outages;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** The way to a port on loopback, which can be made to fail as a network does. */
final class TcpProxy {
  /** More than a sign-in or an empty result, and less than a page of rows. */
  private static final int LONG_ANSWER_BYTES = 30_000;

  enum Mode {
    OPEN,
    /** Requests are taken, and never answered. */
    HANGING,
    /** A long answer ends halfway. */
    CUTTING
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final int target;
  private volatile Mode mode = Mode.OPEN;

  TcpProxy(int target) throws IOException {
    this.target = target;
    new Thread(this::accept).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  void set(Mode next) {
    mode = next;
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        AtomicLong asked = new AtomicLong();
        AtomicLong answered = new AtomicLong();
        new Thread(() -> forward(client, server, asked, answered)).start();
        new Thread(() -> forward(server, client, answered, asked)).start();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each direction counts its bytes since the other last spoke. */
  private void forward(Socket from, Socket to, AtomicLong spoken, AtomicLong heard) {
    byte[] bytes = new byte[4096];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      int count;
      while ((count = from.getInputStream().read(bytes)) > 0) {
        heard.set(0);
        if (spoken.addAndGet(count) > LONG_ANSWER_BYTES && mode == Mode.CUTTING) {
          return;
        }
        if (mode != Mode.HANGING) {
          to.getOutputStream().write(bytes, 0, count);
        }
      }
    } catch (IOException hungUp) {
      // Either end may leave at any time, and the other is then closed too.
    }
  }
}
