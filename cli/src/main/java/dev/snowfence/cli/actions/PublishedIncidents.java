package dev.snowfence.cli.actions;

import dev.snowfence.errors.UserError;
import dev.snowfence.events.Incident;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Looks an incident up in its topic. */
final class PublishedIncidents {
  private PublishedIncidents() {}

  static Optional<Incident> find(Installation installation, String id) {
    Map<String, Incident> found = new HashMap<>();
    try (TopicReader<Incident> incidents = installation.cluster().reader(Topics.INCIDENTS)) {
      incidents.readAvailable(
          (key, incident) -> {
            if (key.equals(id)) {
              found.compute(key, (unused, earlier) -> incident);
            }
          });
    }
    return Optional.ofNullable(found.get(id));
  }

  /**
   * @param undone what was not done for want of it, such as "silenced"
   */
  static UserError missing(String id, String undone) {
    return new UserError(
        "There is no incident %s, so nothing was %s. Take an id from: snowfence report incidents"
            .formatted(id, undone));
  }
}
