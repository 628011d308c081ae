package dev.snowfence.reporting.savings;

import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.AdviceText;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.print.StoredRow;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the incidents that an action stopped. Nobody knows how long the waste would have gone on,
 * so it is taken as no longer than it had already run, and as an hour at most.
 */
public final class StoppedIncidents {
  private static final long LONGEST_MS = HOUR_MS;

  /** Work that is in trouble again within this time was put off, and not stopped. */
  private static final long RETURN_MS = 6 * HOUR_MS;

  /** An action that found nothing to do is done too, with no statements. */
  private static final String CARRIED_OUT =
      """
      SELECT incidents.*, label_sets.account, label_sets.warehouse, service, action, at_ms,
        (SELECT MIN(undo.at_ms) FROM actions AS undo
          WHERE undo.undoes = actions.command_id AND undo.outcome = 'DONE') AS undone_at_ms,
        (SELECT MIN(later.started_at_ms)
          FROM incidents AS later JOIN label_sets AS labels ON labels.id = later.label_set
          WHERE later.culprit = incidents.culprit AND labels.account = label_sets.account
            AND later.started_at_ms > incidents.started_at_ms) AS returned_at_ms
      FROM actions JOIN incidents ON incidents.incident_id = actions.incident_id
        JOIN label_sets ON label_sets.id = incidents.label_set
      WHERE outcome = 'DONE' AND undoes IS NULL AND statements <> '' AND reason NOT LIKE 'Cancelled 0 %'
      ORDER BY actions.step
      """;

  private StoppedIncidents() {}

  public static List<Saving> read(DatabaseSession session, SpendFilter filter) {
    Map<String, StoredRow> lastActions = new LinkedHashMap<>();
    session
        .list(Sql.of(CARRIED_OUT), StoredRow::of)
        .forEach(row -> lastActions.put(row.text("incident_id"), row));
    return lastActions.values().stream()
        .filter(row -> filter.covers(row.number("at_ms")))
        .flatMap(row -> savings(row).stream())
        .toList();
  }

  private static List<Saving> savings(StoredRow row) {
    long actedAt = row.number("at_ms");
    long endedAt = Math.max(actedAt, row.number("evidence_at_ms"));
    long ranMs = endedAt - row.number("started_at_ms");
    long wouldRunMs = Math.min(LONGEST_MS, actedAt - row.number("started_at_ms"));
    long until =
        Math.min(
            actedAt + wouldRunMs, row.get("undone_at_ms") instanceof Long at ? at : Long.MAX_VALUE);
    long sparedMs = until - endedAt;
    String service = row.text("service");
    if (row.number("burn_nanocredits_per_hour") > 0 || sparedMs <= 0) {
      return List.of(
          saving(row, service, null, "No figure: nothing shows that it ended the waste."));
    }
    if (row.get("returned_at_ms") instanceof Long at && at < actedAt + RETURN_MS) {
      return List.of(
          saving(row, service, null, "No figure: the same work was soon in trouble again."));
    }

    // AI credits have their own price, so they have their own row.
    long ai = row.number("excess_ai_nanocredits");
    Map<String, Long> excess = new LinkedHashMap<>();
    excess.put(ai > 0 ? ServiceNames.WAREHOUSES : service, row.number("excess_nanocredits") - ai);
    excess.merge(ServiceNames.AI_FUNCTIONS, ai, Long::sum);
    return excess.entrySet().stream()
        .filter(part -> part.getValue() > 0)
        .map(
            part ->
                saving(
                    row,
                    part.getKey(),
                    UsagePeriod.scaled(part.getValue(), sparedMs, ranMs),
                    "It had wasted %s credits in %s. Counted as %s more at that rate: waste is taken to go on for as long again, and for an hour at most. That is an assumption, and a run that is repeated later is not subtracted."
                        .formatted(
                            Credits.rounded(part.getValue()),
                            AdviceText.time(ranMs),
                            AdviceText.time(sparedMs))))
        .toList();
  }

  private static Saving saving(
      StoredRow row, String service, @Nullable Long nanocredits, String basis) {
    return new Saving(
        row.text("account"),
        row.text("warehouse"),
        service,
        SavingKind.STOPPED_INCIDENT,
        row.text("culprit"),
        Instant.ofEpochMilli(row.number("at_ms")),
        nanocredits,
        "Snowfence carried out %s for incident %s. %s"
            .formatted(row.word("action"), row.text("incident_id"), basis));
  }
}
