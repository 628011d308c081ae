package dev.snowfence.reporting.advice;

import com.google.common.collect.Iterables;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Amount;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseSetup;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two weeks of an account in a real database. Times are minutes from its start. */
abstract class AdviceFixture {
  static final Instant START = DatabaseFixture.at("2026-03-02T00:00Z");
  static final int DAY = 24 * 60;
  static final int DAYS = 14;

  DatabaseFixture fixture;
  private final Map<String, Shown> shown = new HashMap<>();
  private final List<Planned> queries = new ArrayList<>();

  record Shown(WarehouseRow.Builder row, WarehouseSetup.Builder setup) {}

  private record Planned(String warehouse, QueryRow.Builder row, Long lagSeconds) {}

  /** An instant query each midnight marks the period. */
  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    IntStream.rangeClosed(0, DAYS).forEach(day -> query("OTHER", "X-Small", day * DAY, 0));
  }

  static Instant at(double minute) {
    return START.plusMillis(Math.round(minute * 60_000));
  }

  static long rate(String size) {
    return Credits.ONE << WarehouseRates.SIZES.indexOf(size);
  }

  QueryRow.Builder query(String warehouse, String size, double minute, double minutes) {
    return query(warehouse, size, minute, minutes, null);
  }

  private QueryRow.Builder query(
      String warehouse, String size, double minute, double minutes, Long lag) {
    QueryRow.Builder row =
        QueryRow.newBuilder()
            .setQueryId("q" + queries.size())
            .setLabels(DatabaseFixture.NO_LABELS)
            .setNotes(RunNotes.newBuilder().build())
            .setStatus(QueryStatus.SUCCEEDED)
            .setStartedAt(at(minute))
            .setEndedAt(at(minute + minutes))
            .setExecutionMs(Math.round(minutes * 60_000))
            .setSize(size)
            .setNanocreditsPerHour(rate(size));
    queries.add(new Planned(warehouse, row, lag));
    return row;
  }

  /** A build each night, on a warehouse that is named for its size. */
  List<QueryRow.Builder> nightly(
      String model, String size, int firstDay, int days, double minutes) {
    return IntStream.range(firstDay, firstDay + days)
        .mapToObj(
            day ->
                query(size.toUpperCase(Locale.ROOT).replace("-", ""), size, day * DAY + 60, minutes)
                    .setLabels(DatabaseFixture.model(model).build())
                    .setQueryType("MERGE"))
        .toList();
  }

  /** Half a minute on the Medium warehouse FRESH each time. */
  void refreshes(String table, int from, int to, int every, Long lagSeconds) {
    Labels labels =
        Labels.newBuilder()
            .setWorkloadKind(WorkloadKind.DYNAMIC_TABLE)
            .setWorkload("table:" + table)
            .setWorkloadName(table)
            .setDynamicTable(table)
            .build();
    for (int minute = from; minute < to; minute += every) {
      query("FRESH", "Medium", minute, 0.5, lagSeconds).setLabels(labels);
    }
  }

  void meterEachHour(String warehouse, double credits) {
    IntStream.range(0, DAYS * 24)
        .forEach(hour -> fixture.meter(warehouse, at(hour * 60), DatabaseFixture.nano(credits)));
  }

  /** A Medium warehouse with Snowflake's defaults, to be changed. */
  Shown show(String warehouse) {
    Shown settings =
        new Shown(
            WarehouseRow.newBuilder()
                .setState("SUSPENDED")
                .setSize("Medium")
                .setNanocreditsPerHour(rate("Medium"))
                .setAutoSuspendSeconds(600L),
            WarehouseSetup.newBuilder()
                .setStatementTimeoutSeconds(172_800L)
                .setQueuedTimeoutSeconds(0L)
                .setMaxConcurrency(8L)
                .setAccountMonitorSeen(false));
    shown.put(warehouse, settings);
    return settings;
  }

  Report report(ReportRequest request) {
    Map<String, QueryCost> costs = new HashMap<>();
    for (Planned query : queries) {
      QueryRow row = query.row.build();
      Amount amount =
          new Amount(
              1L, row.getNanocreditsPerHour() / 1000 * row.getExecutionMs() / 3600, 0L, 0L, 0L, 0L);
      RefreshRow refresh =
          query.lagSeconds == null
              ? null
              : new RefreshRow(row.getQueryId(), "", null, query.lagSeconds);
      costs.put(
          row.getQueryId(),
          new QueryCost("default", query.warehouse, row, amount, List.of(), refresh));
    }
    fixture.store(Topics.QUERY_COSTS, costs);
    Instant end = at(DAYS * DAY);
    Map<String, WarehouseState> states = new HashMap<>();
    shown.forEach(
        (name, one) ->
            states.put(
                name,
                new WarehouseState(
                    "default", name, one.row.build(), end, one.setup.build(), end, List.of())));
    fixture.store(Topics.WAREHOUSES, states);
    return fixture.report(ReportName.ADVICE, request);
  }

  Advisor review(Exemption... exemptions) {
    report(ReportRequest.EVERYTHING);
    return fixture
        .stored()
        .read(session -> Advisor.of(session, SpendFilter.NONE, List.of(exemptions)));
  }

  List<Advice> advice(AdviceKind kind) {
    return review().items().stream()
        .map(Advisor.Item::advice)
        .filter(one -> one.kind() == kind)
        .toList();
  }

  /** As subject, current, proposed and whole credits a month. */
  List<String> rows(AdviceKind kind) {
    return advice(kind).stream()
        .map(
            one ->
                "%s: %s > %s, %s"
                    .formatted(
                        one.subject(),
                        one.current(),
                        one.proposed(),
                        one.saved() == null ? "unmeasured" : Math.round(one.saved() / 1e9)))
        .toList();
  }

  String change(AdviceKind kind) {
    return Iterables.getOnlyElement(advice(kind)).change().text();
  }
}
