package dev.snowfence.kafka;

import com.google.common.io.Closer;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state of a role that has one writer. It is opened at the first call, and dropped at any
 * fault: a failed commit may or may not have happened, so only the topics know where things stand.
 */
public final class FencedSession<S> implements AutoCloseable {
  private final FencingWriter fence;
  private final BiFunction<UsageWriter, Closer, S> opener;
  private final Closer resources = Closer.create();
  private @Nullable S state;

  /**
   * The opener's writer has fenced every other, so what it reads is final. It leaves what it opens
   * with the closer.
   */
  public FencedSession(FencingWriter fence, BiFunction<UsageWriter, Closer, S> opener) {
    this.fence = fence;
    this.opener = opener;
  }

  /** Throws {@link FencedException} if another process has taken over. */
  @CanIgnoreReturnValue
  public <R> R call(Function<S, R> work) {
    try {
      if (state == null) {
        UsageWriter writer = fence.open();
        resources.register(writer::close);
        state = opener.apply(writer, resources);
      }
      return work.apply(state);
    } catch (RuntimeException e) {
      close();
      throw fence.explain(e);
    }
  }

  /** Empty before the first call, and after a fault. */
  public Optional<S> current() {
    return Optional.ofNullable(state);
  }

  @Override
  public void close() {
    state = null;
    try {
      resources.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
