package dev.snowfence.reporting.tables;

import static com.google.common.base.Strings.emptyToNull;

import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentHour;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.tables.CompactedBatch.Labelled;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes incidents, their alerts, and the audit trail of what was done about them. */
final class IncidentTables {
  private static final TableMapping<Labelled<String, Incident>> INCIDENTS =
      CompactedBatch.<String, Incident>table("incidents", CompactedBatch.KEY)
          .with(CompactedBatch.KEY, Labelled::key)
          .withFields(
              Incident.getClassSchema(),
              Labelled::value,
              """
              id AS incident_id, culprit, kind, state, severity, started_at_ms, detected_at_ms,
              evidence_at_ms, resolved_at_ms, resolution, observed_nanocredits,
              expected_nanocredits, excess_nanocredits, estimated_nanocredits,
              excess_ai_nanocredits, burn_nanocredits_per_hour, cause, setback, pattern, next_action""")
          .with("top_query_ids", row -> String.join(" ", row.value().getTopQueryIds()))
          .with(
              "running_query_ids",
              row -> emptyToNull(String.join(" ", row.value().getRunningQueryIds())))
          .with(
              "active_actions",
              row -> emptyToNull(String.join("\n", row.value().getActiveActions())));

  private static final TableMapping<Map.Entry<String, IncidentHour>> HOURS =
      CompactedBatch.<IncidentHour>keyedTable("incident_hours", "hour_ms")
          .withFields(
              IncidentHour.getClassSchema(),
              Map.Entry::getValue,
              "hour_ms, observed_nanocredits, expected_nanocredits");

  static final TableMapping<LogRecord<Alert>> ALERTS =
      LogRecord.<Alert>table("alerts")
          .withFields(
              Alert.getClassSchema(),
              LogRecord::value,
              "subject_id, event, severity, at_ms, summary")
          .with(
              "incident_id",
              step -> step.value().getIncident() == null ? null : step.value().getSubjectId())
          .with("subject", step -> subject(step.value()));

  static final TableMapping<LogRecord<ActionRecord>> ACTIONS =
      LogRecord.<ActionRecord>table("actions")
          .withFields(
              ActionRecord.getClassSchema(),
              LogRecord::value,
              """
              command_id, incident_id, account, warehouse, action, target, at_ms, actor, outcome,
              reason, asked_by, verified, undoes, ends_at_ms, arming""")
          .with("earlier", step -> Objects.toString(step.value().getEarlier(), null))
          .with("statements", step -> String.join(";\n", step.value().getStatements()));

  private IncidentTables() {}

  private static @Nullable String subject(Alert alert) {
    if (alert.getFinding() != null) {
      return alert.getFinding().getSubject();
    }
    return alert.getIncident() == null ? null : alert.getIncident().getCulprit();
  }

  static void applyIncidents(
      DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<Incident>> changes) {
    CompactedBatch<Incident> latest = CompactedBatch.of(changes);
    latest.writeTo(session, HOURS, Incident::getHours);
    INCIDENTS.delete(session, latest.deleted());
    INCIDENTS.upsert(
        session,
        latest.labelled(
            session,
            sets,
            key -> key,
            one -> sets.ids(one.getAccount(), SpendScope.of(one), one.getLabels())));
  }
}
