package dev.snowfence.service.roles;

import com.google.common.base.Throwables;
import dev.snowfence.errors.OutageException;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.registry.RegistryException;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.secrets.BadSecretException;
import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Tells a fault that may pass, such as an outage, from one that needs a person. */
public final class RetryableFaults {
  private static final List<Class<?>> LASTING =
      List.of(
          AuthenticationException.class,
          AuthorizationException.class,
          ConfigException.class,
          RecordTooLargeException.class,
          SerializationException.class,
          UnsupportedVersionException.class);

  private RetryableFaults() {}

  /**
   * Whether a role was denied something that the others do not use. A sign-in that Kafka refuses is
   * not among these: all roles share it, and only a new process reads its secret again.
   */
  public static boolean isRefusal(Throwable fault) {
    return Throwables.getCausalChain(fault).stream()
        .anyMatch(
            cause ->
                cause instanceof BadSecretException
                    || cause instanceof AuthorizationException
                    || (cause instanceof RegistryException registry && !registry.mayPass())
                    || (cause instanceof DatabaseException database
                        && database.getCause() instanceof SQLException
                        && !database.mayPass()));
  }

  public static boolean mayPass(Throwable fault) {
    if (fault instanceof OutageException || KafkaCluster.isAway(fault)) {
      return true;
    }
    if (fault instanceof DatabaseException database) {
      return database.mayPass();
    }
    Throwable root = Throwables.getRootCause(fault);
    if (root instanceof RegistryException registry) {
      return registry.mayPass();
    }
    // Kafka wraps our own bugs too, so the root of the fault must be Kafka's or the system's.
    return fault instanceof KafkaException
        && (root instanceof KafkaException
            || !(root instanceof RuntimeException || root instanceof Error))
        && Throwables.getCausalChain(fault).stream()
            .noneMatch(cause -> LASTING.stream().anyMatch(type -> type.isInstance(cause)));
  }
}
