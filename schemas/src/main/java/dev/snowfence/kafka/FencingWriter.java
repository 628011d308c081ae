package dev.snowfence.kafka;

import com.google.common.base.Throwables;
import dev.snowfence.events.Claim;
import dev.snowfence.events.Position;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * The right to write as one role for one account. The newest process takes it.
 *
 * <p>Kafka reports a timed-out transaction much as it reports a rival, and a new producer would
 * fence that rival in turn. So each process leaves a claim, and looks at it before it writes again.
 */
public final class FencingWriter {
  private final TopicClients log;
  private final String role;
  private final @Nullable String account;
  private final Position claim = new Position(new Claim(UUID.randomUUID().toString()));
  private boolean claimed;

  /** A role that serves every account has none. */
  public FencingWriter(TopicClients log, String role, @Nullable String account) {
    this.log = log;
    this.role = role;
    this.account = account;
  }

  /**
   * Fences every earlier writer, so what is read after this call is final.
   *
   * @throws FencedException if another process has taken over since the last call
   */
  public UsageWriter open() {
    if (claimed && isReplaced()) {
      throw new FencedException(role, account);
    }
    UsageWriter writer = log.writer(account == null ? role : role + "-" + account);
    try {
      commit(writer);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
    claimed = true;
    return writer;
  }

  /** Commits with the claim, so it fails for a replaced writer even if nothing else was sent. */
  public void commit(UsageWriter writer) {
    writer.send(Topics.POSITIONS, key(), claim);
    writer.commit();
  }

  /** A {@link FencedException} if that is why a write failed, and otherwise the failure itself. */
  public RuntimeException explain(RuntimeException failure) {
    boolean fenced =
        Throwables.getCausalChain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof ProducerFencedException
                        || cause instanceof InvalidProducerEpochException);
    return fenced && isReplaced() ? new FencedException(role, account) : failure;
  }

  private boolean isReplaced() {
    AtomicBoolean replaced = new AtomicBoolean();
    String claimKey = key();
    log.readAll(
        Topics.POSITIONS,
        (key, value) -> {
          if (key.equals(claimKey) && value != null) {
            replaced.set(!value.equals(claim));
          }
        });
    return replaced.get();
  }

  private String key() {
    return RecordKeys.of(account, "claim", role);
  }
}
