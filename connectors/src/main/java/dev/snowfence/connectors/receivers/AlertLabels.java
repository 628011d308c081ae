package dev.snowfence.connectors.receivers;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Incident;
import dev.snowfence.text.Text;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What routes match on and receivers group by. A label added here reaches them all. */
public final class AlertLabels {
  /** Counts the pages about one incident or finding to one receiver, from 1. */
  public static final String PAGE = "page";

  private static final String OWNER = "owner";

  private interface Source {
    @Nullable String of(Incident incident);
  }

  private static final ImmutableMap<String, Source> SOURCES =
      ImmutableMap.<String, Source>builder()
          .put("account", Incident::getAccount)
          .put("warehouse", Incident::getWarehouse)
          .put("service", Incident::getService)
          .put("object", Incident::getObject)
          .put("database", Incident::getDatabase)
          .put("culprit", Incident::getCulprit)
          .put("kind", incident -> Text.word(incident.getKind()))
          .put("workload", incident -> incident.getLabels().getWorkload())
          .put("model", incident -> incident.getLabels().getModel())
          .put("project", incident -> incident.getLabels().getProject())
          .put("target", incident -> incident.getLabels().getTarget())
          .put("dag", incident -> incident.getLabels().getDag())
          .put("task", incident -> incident.getLabels().getTask())
          .put("tag", incident -> incident.getLabels().getTag())
          .put("user", incident -> incident.getLabels().getUser())
          .put("role", incident -> incident.getLabels().getRole())
          .buildOrThrow();

  /** Those that a route may name, besides the configured extra ones. */
  public static final ImmutableSet<String> NAMES =
      ImmutableSet.<String>builder().addAll(SOURCES.keySet()).add(OWNER).build();

  private AlertLabels() {}

  /** Where a finding has several values of one label, they are joined by commas. */
  public static Map<String, String> of(Alert alert) {
    Map<String, String> labels = new TreeMap<>();
    Incident incident = alert.getIncident();
    if (incident != null) {
      labels.putAll(incident.getLabels().getExtra());
      SOURCES.forEach(
          (name, source) -> labels.put(name, Objects.toString(source.of(incident), "")));
      labels.putAll(Maps.filterKeys(incident.getLabels().getExtra(), Owners.OF_SERVICES::contains));
    }
    if (alert.getFinding() != null) {
      alert
          .getFinding()
          .getLabels()
          .forEach((name, values) -> labels.put(name, String.join(", ", values)));
      labels.put("kind", alert.getFinding().getKind());
    }
    if (alert.getOwner() != null) {
      labels.put(OWNER, alert.getOwner());
    }
    labels.put("id", alert.getSubjectId());
    labels.put("severity", Text.word(alert.getSeverity()));
    labels.values().removeIf(String::isEmpty);
    return labels;
  }
}
