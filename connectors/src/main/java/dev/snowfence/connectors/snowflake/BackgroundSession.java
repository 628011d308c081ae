package dev.snowfence.connectors.snowflake;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InterruptException;

/**
 * A session for statements that may be slow. Only the driver runs on its thread: the caller handles
 * the rows and does other work while it waits, so the poller's state needs no lock.
 */
public final class BackgroundSession implements RowSource, Closeable {
  private static final int BUFFERED_ROWS = 256;
  private static final long WAIT_MS = 50;
  private static final Duration SIGN_OUT_WAIT = Duration.ofSeconds(2);

  private final SnowflakeSession session;
  private final Runnable whileWaiting;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("poller-jdbc").setDaemon(true).build());

  /** {@code whileWaiting} is called very often, and must not use this session. */
  public BackgroundSession(SnowflakeLogin signIn, Runnable whileWaiting) {
    session = new SnowflakeSession(signIn, "poller");
    this.whileWaiting = whileWaiting;
  }

  @Override
  public void query(String sql, List<Instant> times, Consumer<ResultRow> handler)
      throws SnowflakeException {
    // An empty element ends the result.
    BlockingQueue<Optional<ResultRow>> rows = new ArrayBlockingQueue<>(BUFFERED_ROWS);
    AtomicBoolean abandoned = new AtomicBoolean();
    Consumer<Optional<ResultRow>> handOver =
        row -> {
          if (abandoned.get()) {
            throw new CancellationException();
          }
          Uninterruptibles.putUninterruptibly(rows, row);
        };
    Future<?> statement =
        thread.submit(
            () -> {
              try {
                session.query(sql, times, row -> handOver.accept(Optional.of(row)));
                return null;
              } finally {
                handOver.accept(Optional.empty());
              }
            });
    try {
      for (Optional<ResultRow> row = take(rows); row.isPresent(); row = take(rows)) {
        handler.accept(row.get());
      }
      statement.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw (SnowflakeException) cause;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      abandoned.set(true);
      rows.clear();
    }
  }

  private <T> T take(BlockingQueue<T> queue) throws InterruptedException {
    T next;
    do {
      whileWaiting.run();
      next = queue.poll(WAIT_MS, TimeUnit.MILLISECONDS);
    } while (next == null);
    return next;
  }

  /** A statement that was given up may hold the thread for a while yet. It signs out after that. */
  @Override
  public void close() {
    thread.execute(session::close);
    thread.shutdown();
    boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(thread, SIGN_OUT_WAIT);
  }
}
