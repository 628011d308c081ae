package dev.snowfence.connectors.notifier;

import dev.snowfence.connectors.receivers.Receiver;
import java.util.List;

/**
 * A configured receiver.
 *
 * @param name is what its deliveries are recorded under
 * @param routes it takes an alert that any of them matches, or every alert if there are none
 * @param digest whether it has asked for the weekly digest
 */
public record RoutedReceiver(
    String name, Receiver receiver, List<AlertRoute> routes, boolean digest) {

  boolean takes(AlertSubject subject) {
    return routes.isEmpty() || routes.stream().anyMatch(route -> route.matches(subject));
  }
}
