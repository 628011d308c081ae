package dev.snowfence.connectors.receivers;

import dev.snowfence.secrets.BadSecretException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;

/** A service that takes alerts, and the way that it wants them. */
public interface Receiver {
  /** To be sent in order. Sending any of them twice does no harm beyond a repeated message. */
  List<HttpRequest> requests(AlertMessage message) throws BadSecretException;

  /** The rest between messages that keeps within the service's rate limit. */
  default Duration spacing() {
    return Duration.ZERO;
  }

  /** Whether it can take changed figures without disturbing anyone. */
  default boolean takesUpdates() {
    return false;
  }

  /** Whether it forgets an alert that is not sent again and again. */
  default boolean forgets() {
    return false;
  }
}
