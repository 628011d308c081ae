package dev.snowfence.reporting.savings;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.SHORT_SECONDS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.suspension.EarlySuspension;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.StoredQueries;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What early suspensions saved, or would have in a dry run. There is a row for each warehouse and
 * month, and a new one when its AUTO_SUSPEND or its mode changes.
 */
public final class SuspensionSavings {

  private record Suspended(
      ScopeKey warehouse,
      boolean dryRun,
      @Nullable Long setting,
      long resumedAt,
      long at,
      long rate) {
    boolean sharesRowWith(Suspended other) {
      return warehouse.equals(other.warehouse)
          && dryRun == other.dryRun
          && Objects.equals(setting, other.setting)
          && YearMonth.from(UtcDays.of(at)).equals(YearMonth.from(UtcDays.of(other.at)));
    }

    long nanocredits(long millis) {
      return UsagePeriod.scaled(millis, rate, UtcDays.HOUR_MS);
    }
  }

  private final List<Suspended> all;
  private final Map<ScopeKey, EarlySuspension> queries = new HashMap<>();
  private final Map<String, Instant> knownUntil;

  private SuspensionSavings(DatabaseSession session, List<Suspended> all) {
    this.all = all;
    knownUntil = SourceState.times(session, Source.QUERY_HISTORY, SourceState::readTo);
    readQueries(session);
  }

  /** For the suspensions whose epoch millisecond is in the period. */
  public static List<Saving> read(DatabaseSession session, LongPredicate inPeriod) {
    // A rename that is run again copies the records again.
    List<Suspended> all =
        session.list(
            Sql.of(
                """
                SELECT DISTINCT account, warehouse, outcome, auto_suspend_seconds, resumed_at_ms,
                  at_ms, nanocredits_per_hour, clusters
                FROM suspensions WHERE outcome IN ('DONE', 'DRY_RUN')
                ORDER BY account, warehouse, at_ms
                """),
            row ->
                new Suspended(
                    new ScopeKey(row.getString("account"), row.getString("warehouse")),
                    row.getString("outcome").equals("DRY_RUN"),
                    DatabaseSession.nullableNumber(row, "auto_suspend_seconds"),
                    row.getLong("resumed_at_ms"),
                    row.getLong("at_ms"),
                    row.getLong("nanocredits_per_hour") * row.getLong("clusters")));
    List<Suspended> wanted = all.stream().filter(one -> inPeriod.test(one.at)).toList();
    return wanted.isEmpty() ? List.of() : new SuspensionSavings(session, wanted).rows();
  }

  /** A suspension outlasts its account's name in the record, but then has no queries. */
  private void readQueries(DatabaseSession session) {
    Map<ScopeKey, BusySpans.Builder> spans = new HashMap<>();
    Set<ScopeKey> suspended = all.stream().map(Suspended::warehouse).collect(toSet());
    Map<Long, BusySpans.Builder> byLabelSet = new HashMap<>();
    session.scan(
        Sql.of("SELECT account, warehouse, id FROM label_sets"),
        row -> {
          ScopeKey warehouse = new ScopeKey(row.textOrEmpty(1), row.textOrEmpty(2));
          if (suspended.contains(warehouse)) {
            byLabelSet.put(
                row.number(3), spans.computeIfAbsent(warehouse, key -> new BusySpans.Builder()));
          }
        });
    long firstMs = all.stream().mapToLong(Suspended::resumedAt).min().orElseThrow();
    session.scan(
        Sql.of(
                """
                SELECT label_set, started_at_ms, ended_at_ms FROM queries
                WHERE warehouse_size IS NOT NULL AND ended_at_ms >= ? AND
                """,
                firstMs)
            .then(StoredQueries.since(firstMs))
            .then("AND")
            .then(Sql.among("label_set", byLabelSet.keySet())),
        row -> requireNonNull(byLabelSet.get(row.number(1))).add(row.number(2), row.number(3)));
    spans.forEach((warehouse, own) -> queries.put(warehouse, own.build().forEarlySuspension()));
  }

  private List<Saving> rows() {
    List<Saving> rows = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= all.size(); to++) {
      if (to == all.size() || !all.get(to).sharesRowWith(all.get(from))) {
        EarlySuspension own = queries.get(all.get(from).warehouse);
        if (own != null) {
          rows.add(row(own, from, to));
        }
        from = to;
      }
    }
    return rows;
  }

  private Saving row(EarlySuspension own, int from, int to) {
    Suspended first = all.get(from);
    long known = knownUntil.getOrDefault(first.warehouse.account(), Instant.EPOCH).toEpochMilli();
    int counted = (int) all.subList(from, to).stream().filter(one -> one.at < known).count();
    if (counted == 0) {
      return saving(first, null, "No figure yet: QUERY_HISTORY has still to show that time.");
    }
    Suspended last = all.get(from + counted - 1);
    // The query that resumed it started a little before.
    EarlySuspension during = own.between(first.resumedAt - EarlySuspension.MINIMUM_MS, last.at);
    if (first.dryRun) {
      return saving(first, null, dryRun(during, last));
    }
    long saved = 0;
    long savedMs = 0;
    for (int i = from; i < from + counted; i++) {
      Suspended one = all.get(i);
      long ms = own.savedMs(one.resumedAt, one.at, Math.min(known, nextResume(i)), one.setting);
      savedMs += ms;
      saved += one.nanocredits(ms);
    }
    long byPlainSettingMs =
        own.idleMs(first.resumedAt, last.at, known, first.setting)
            - own.idleMs(first.resumedAt, last.at, known, SHORT_SECONDS);
    String later =
        counted == to - from
            ? ""
            : " %,d later ones count once QUERY_HISTORY shows that time."
                .formatted(to - from - counted);
    return saving(
        first,
        saved,
        "Early suspensions: %,d. Without them it would have run on until its next query%s. That time is counted, net of the added minimums. What a cold cache adds to queries is not subtracted. %s%s"
            .formatted(
                counted,
                first.setting == null
                    ? ""
                    : ", or until its AUTO_SUSPEND of %d s".formatted(first.setting),
                overPlainSetting(during, last, savedMs - byPlainSettingMs),
                later));
  }

  /** Someone may resume it with no query, or with one that is still running. */
  private long nextResume(int index) {
    Suspended one = all.get(index);
    Suspended next = all.get(Math.min(index + 1, all.size() - 1));
    return next.warehouse.equals(one.warehouse) && next.resumedAt > one.resumedAt
        ? next.resumedAt
        : Long.MAX_VALUE;
  }

  /** A dry run never sees the resumes that it would cause, so its queries are replayed. */
  private static String dryRun(EarlySuspension own, Suspended last) {
    return own.choose(last.setting, EarlySuspension.USUAL_COLD_CACHE_MS)
        .map(EarlySuspension.Choice::uptime)
        .map(
            early -> {
              EarlySuspension.Uptime plain = own.plain(last.setting);
              long savedMs = plain.billedMs() - early.billedMs();
              return "Dry run, so nothing is counted. Replayed, %,d early suspensions would have saved %s credits, with %,d more resumes. %s"
                  .formatted(
                      early.earlySuspensions(),
                      Credits.rounded(last.nanocredits(savedMs)),
                      early.resumes() - plain.resumes(),
                      overPlainSetting(
                          own, last, own.plain(SHORT_SECONDS).billedMs() - early.billedMs()));
            })
        .orElse("Dry run. Replayed, its queries so far show no gain.");
  }

  private static String overPlainSetting(EarlySuspension own, Suspended last, long overMs) {
    if (last.setting != null && last.setting <= SHORT_SECONDS) {
      return "All of it is over AUTO_SUSPEND = 60.";
    }
    String credits = Credits.rounded(last.nanocredits(Math.abs(overMs)));
    if (overMs < 0) {
      return "AUTO_SUSPEND = 60 alone would have saved %s credits more, so set that."
          .formatted(credits);
    }
    return "The gain over AUTO_SUSPEND = 60 is %s credits%s."
        .formatted(
            credits,
            overMs < EarlySuspension.WORTHWHILE_SHARE * own.plain(SHORT_SECONDS).billedMs()
                ? ", so that setting is nearly as good"
                : "");
  }

  private static Saving saving(Suspended first, @Nullable Long nanocredits, String basis) {
    ScopeKey warehouse = first.warehouse;
    return new Saving(
        warehouse.account(),
        warehouse.name(),
        ServiceNames.WAREHOUSES,
        SavingKind.EARLY_SUSPENSION,
        warehouse.name(),
        Instant.ofEpochMilli(first.at),
        nanocredits,
        basis);
  }
}
