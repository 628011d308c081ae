package dev.snowfence.console.reports;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.Sql;
import dev.snowfence.console.print.Column.Content;
import dev.snowfence.console.print.Column.Place;
import dev.snowfence.console.print.Columns;
import dev.snowfence.console.print.Report;
import dev.snowfence.console.spend.Days;
import dev.snowfence.console.spend.Dimension;
import dev.snowfence.console.spend.Filter;
import dev.snowfence.console.spend.LabelIndex;
import dev.snowfence.console.spend.LabelSet;
import dev.snowfence.console.spend.PriceList;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each dbt node in each target: its rolling credits, its runs, and what a run usually costs. */
final class ModelsReport {
  private static final int LONGEST_WINDOW = 28;

  private static final ImmutableList<Dimension> MODEL =
      ImmutableList.of(Dimension.ACCOUNT, Dimension.PROJECT, Dimension.MODEL, Dimension.TARGET);

  /** One model's figures. Its labels are those of any of its label sets. */
  private static final class Tally {
    final LabelSet labels;
    final long[] daysAgo = new long[LONGEST_WINDOW];
    final Runs<Long> runs = new Runs<>(Long::sum);

    Tally(LabelSet labels) {
      this.labels = labels;
    }

    long last(int days) {
      return Arrays.stream(daysAgo, 0, days).sum();
    }
  }

  private record Row(Tally tally, long runs, @Nullable Long median) {
    static Row of(Tally tally) {
      List<Long> runs = tally.runs.all().stream().sorted().toList();
      int count = runs.size();
      Long median =
          count == 0 ? null : LongMath.mean(runs.get((count - 1) / 2), runs.get(count / 2));
      return new Row(tally, count, median);
    }

    @Nullable String get(Dimension dimension) {
      return tally.labels.get(dimension);
    }
  }

  private final Session session;
  private final LabelIndex labels;
  private final Map<LabelSet, Tally> members = new HashMap<>();
  private final Map<List<@Nullable String>, Tally> tallies = new HashMap<>();

  private ModelsReport(Session session, Filter filter) {
    this.session = session;
    labels = new LabelIndex(session, Sets.union(Set.copyOf(MODEL), Set.of(Dimension.DAG)), filter);
  }

  static Report read(Session session, Request request, PriceList prices) {
    LocalDate last = requireNonNullElseGet(request.to(), () -> lastDay(session));
    LocalDate windowStart = last.minusDays(LONGEST_WINDOW - 1);
    LocalDate runsStart = requireNonNullElse(request.from(), windowStart);
    if (runsStart.isAfter(last)) {
      return columns(last, prices).report(List.of());
    }
    LocalDate first = Comparators.min(windowStart, runsStart);
    ModelsReport models = new ModelsReport(session, request.filter(first, last));
    models.readDays(first, last);
    models.readRuns(runsStart, last);
    Comparator<Row> dearestFirst =
        Comparator.comparingLong((Row row) -> -row.tally.last(LONGEST_WINDOW))
            .thenComparing(row -> model(row.tally.labels).toString());
    List<Row> rows = models.tallies.values().stream().map(Row::of).toList();
    Report report = request.report(columns(last, prices), rows, dearestFirst, dearestFirst);
    return rows.isEmpty()
        ? report
        : report.withNote("The windows end on %s. Runs count from %s.".formatted(last, runsStart));
  }

  private static List<@Nullable String> model(LabelSet labels) {
    List<@Nullable String> model = new ArrayList<>();
    MODEL.forEach(dimension -> model.add(labels.get(dimension)));
    return model;
  }

  static LocalDate lastDay(Session session) {
    return Days.of(session.number(Sql.of("SELECT MAX(hour_ms) FROM warehouse_hours")));
  }

  /** A model that ran only before the windows has a row too, for its runs. */
  private void readDays(LocalDate first, LocalDate last) {
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, hour_ms, nanocredits FROM hourly_costs WHERE")
            .then(between(first, last)),
        row -> {
          LabelSet set = labels.accepted(row.number(1), row.number(2));
          if (set != null && set.get(Dimension.MODEL) != null) {
            Tally tally = members.computeIfAbsent(set, this::tally);
            long daysAgo = (Days.end(last) - 1 - row.number(3)) / Days.DAY_MS;
            if (daysAgo < LONGEST_WINDOW) {
              tally.daysAgo[(int) daysAgo] += row.number(4);
            }
          }
        });
  }

  private Tally tally(LabelSet set) {
    return tallies.computeIfAbsent(model(set), key -> new Tally(set));
  }

  private void readRuns(LocalDate first, LocalDate last) {
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, invocation, started_at_ms, ended_at_ms, nanocredits")
            .then("FROM queries WHERE")
            .then(between(first, last))
            .then("AND label_set IN (SELECT id FROM label_sets WHERE model IS NOT NULL)"),
        row -> {
          long dagRunId = row.number(2);
          LabelSet set = labels.accepted(row.number(1), dagRunId);
          if (set != null) {
            members
                .computeIfAbsent(set, this::tally)
                .runs
                .add(
                    set.get(Dimension.DAG),
                    dagRunId,
                    row.text(3),
                    row.number(4),
                    row.number(5),
                    row.number(6));
          }
        });
  }

  private static Sql between(LocalDate first, LocalDate last) {
    return Sql.of("hour_ms >= ? AND hour_ms < ?", Days.start(first), Days.end(last));
  }

  private static Columns<Row> columns(LocalDate last, PriceList prices) {
    Columns.Cell<Row> cost =
        row ->
            row.median == null
                ? null
                : prices.cost(row.median, row.tally.labels.warehouse().account(), last);
    return new Columns<Row>()
        .add("account", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.ACCOUNT))
        .add("project", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.PROJECT))
        .add("model", Content.LABEL, row -> row.get(Dimension.MODEL))
        .add("target", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.TARGET))
        .total("credits_1_day", Content.CREDITS, row -> row.tally.last(1))
        .total("credits_7_days", Content.CREDITS, row -> row.tally.last(7))
        .total("credits_28_days", Content.CREDITS, row -> row.tally.last(LONGEST_WINDOW))
        .total("runs", Content.COUNT, Row::runs)
        .add("credits_per_run", Content.CREDITS, Row::median)
        .add("cost_per_run", Content.MONEY, Place.IF_ANY, cost)
        .currency(cost)
        .add("runs_known_by", Content.WORD, row -> row.tally.runs.knownBy());
  }
}
