package dev.snowfence.service.config;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.notifier.AlertRoute;
import dev.snowfence.connectors.notifier.NotifierSettings;
import dev.snowfence.connectors.notifier.RoutedReceiver;
import dev.snowfence.connectors.receivers.AlertLabels;
import dev.snowfence.connectors.receivers.Receiver;
import dev.snowfence.connectors.receivers.ReceiverType;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.Severity;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The {@code alerts} section. */
final class AlertsSection {
  private AlertsSection() {}

  static NotifierSettings read(
      YamlSetting alerts, Collection<String> extraLabels, Owners owners, Optional<URI> dashboard) {
    List<RoutedReceiver> destinations = new ArrayList<>();
    alerts
        .get("receivers")
        .entries()
        .forEach(
            (name, setting) -> {
              if (!name.matches("[\\w.-]{1,64}")) {
                setting.reject(
                    "must be named with up to 64 letters, digits, dots, dashes and underscores.");
              }
              List<AlertRoute> routes =
                  setting.get("routes").each(route -> Optional.of(route(route, extraLabels)));
              receiver(setting)
                  .ifPresent(
                      receiver -> destinations.add(new RoutedReceiver(name, receiver, routes)));
            });
    return new NotifierSettings(
        List.copyOf(destinations),
        alerts
            .get("remind_after")
            .as(ValueType.duration("5m", "30d"))
            .orElse(NotifierSettings.USUAL_REMINDER),
        owners,
        dashboard);
  }

  private static Optional<Receiver> receiver(YamlSetting receiver) {
    Optional<ReceiverType> type =
        receiver.get("type").require(ValueType.oneOf(ReceiverType.values()));
    if (type.isEmpty()) {
      receiver.entries(); // Without a type, nothing can be said of the other keys.
    }
    return type.map(known -> known.create(new ReceiverKeys(receiver)));
  }

  private record ReceiverKeys(YamlSetting receiver) implements ReceiverType.Keys {
    @Override
    public Secret required(String key) {
      if (!receiver.get(key).isPresent()) {
        receiver
            .get(key)
            .reject("is missing. Say where it is kept: either {file: PATH} or {env: NAME}.");
      }
      return optional(key).orElse(Secret.of(""));
    }

    @Override
    public Optional<Secret> optional(String key) {
      return SecretSettings.read(receiver.get(key));
    }
  }

  private static AlertRoute route(YamlSetting route, Collection<String> extraLabels) {
    Severity least =
        route.get("severity").as(ValueType.oneOf(Severity.values())).orElse(Severity.WARNING);
    Iterable<String> labels =
        Iterables.filter(
            Iterables.concat(AlertLabels.NAMES, extraLabels), l -> !l.equals("severity"));
    return new AlertRoute(least, route.lists(labels, ValueType.TEXT));
  }
}
