package dev.snowfence.reporting.reports.costs;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;
import static dev.snowfence.core.windows.RollingCredits.FOUR_WEEKS;
import static dev.snowfence.core.windows.RollingCredits.WEEK;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Collections2;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.snowfence.core.dbt.DbtLineage;
import dev.snowfence.core.dbt.DbtNodeId;
import dev.snowfence.core.dbt.DbtProjects;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.runs.RunId;
import dev.snowfence.core.runs.Runs;
import dev.snowfence.core.windows.RollingCredits;
import dev.snowfence.reporting.advice.usage.Medians;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.tables.RunParts;
import dev.snowfence.text.Text;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each dbt node in each target and schema: its rolling credits, its runs, and what a run usually
 * costs.
 */
public final class ModelsReport {

  private static final ImmutableList<Dimension> MODEL =
      ImmutableList.of(Dimension.ACCOUNT, Dimension.PROJECT, Dimension.MODEL, Dimension.TARGET);

  /** The schema is null for statements that do not show it, such as hooks. */
  private record Key(List<@Nullable String> model, @Nullable String schema) {}

  /** A node in one environment. */
  private record Build(
      String account, @Nullable String target, @Nullable String developerSchema, DbtNodeId node) {}

  /** One model's figures. Its labels are those of any of its label sets. */
  private static final class ModelTotals {
    final Key key;
    final LabelSet labels;
    final Set<@Nullable String> workloads = new HashSet<>();
    final RollingCredits credits = new RollingCredits();
    final Runs<Long> runs = new Runs<>(Long::sum);
    final Set<RunId.KnownBy> runsKnownBy = EnumSet.noneOf(RunId.KnownBy.class);

    ModelTotals(Key key, LabelSet labels) {
      this.key = key;
      this.labels = labels;
    }

    DbtProjects.Match nodeIn(DbtProjects dbt) {
      return dbt.find(
          labels.warehouse().account(),
          labels.get(Dimension.PROJECT),
          labels.get(Dimension.MODEL),
          labels.get(Dimension.WORKLOAD));
    }

    /**
     * A developer's copy has its schema in its workload's name, and is fed by that schema alone.
     */
    Build buildOf(DbtNodeId node) {
      boolean copy = nullToEmpty(labels.get(Dimension.WORKLOAD)).contains("/" + key.schema);
      return new Build(
          labels.warehouse().account(),
          labels.get(Dimension.TARGET),
          copy ? key.schema : null,
          node);
    }

    String knownBy() {
      return runsKnownBy.stream().map(Text::word).collect(joining(" "));
    }
  }

  /** It has a schema only where that tells it from another row. */
  private record Row(
      ModelTotals totals, @Nullable String schema, long runs, @Nullable Long median) {
    static Row of(ModelTotals totals, boolean alone) {
      List<Long> runs = List.copyOf(totals.runs.all());
      Long median = runs.isEmpty() ? null : Medians.of(runs, Long::longValue);
      return new Row(totals, alone ? null : totals.key.schema, runs.size(), median);
    }

    @Nullable String get(Dimension dimension) {
      return totals.labels.get(dimension);
    }
  }

  private final DatabaseSession session;
  private final LabelIndex labels;
  private final Map<Long, String> schemas = new HashMap<>();
  private final Map<Long, ModelTotals> byLabelSet = new HashMap<>();
  private final Map<Key, ModelTotals> byKey = new HashMap<>();

  private ModelsReport(DatabaseSession session, SpendFilter filter, LocalDate last) {
    this.session = session;
    labels =
        new LabelIndex(
            session,
            Sets.union(Set.copyOf(MODEL), Set.of(Dimension.DAG, Dimension.WORKLOAD)),
            filter);
    session.scan(
        Sql.of("SELECT id, schema_name FROM label_sets WHERE schema_name IS NOT NULL"),
        row -> schemas.put(row.number(1), row.textOrEmpty(2)));
    readDays(filter);
    placeStatementsWithoutSchema(last);
  }

  public static Report read(ReportInput input) {
    LocalDate last =
        requireNonNullElseGet(input.request().to(), () -> StoredHourRange.lastDay(input.session()));
    LocalDate windowStart = RollingCredits.firstDay(FOUR_WEEKS, last);
    LocalDate runsStart = requireNonNullElse(input.request().from(), windowStart);
    if (runsStart.isAfter(last)) {
      return columns(last, input, Map.of()).report(List.of());
    }
    LocalDate first = Comparators.min(windowStart, runsStart);
    ModelsReport models = new ModelsReport(input.session(), input.filter(first, last), last);
    models.readRuns(runsStart, last);
    DbtProjects dbt = input.ownership().owners().dbt();
    Map<Build, Long> upstream = Map.of();
    if (!dbt.isEmpty()) {
      // What feeds a model counts even if the filter hides its row.
      SpendFilter window = SpendFilter.days(windowStart, last);
      upstream = new ModelsReport(input.session(), window, last).upstreamCredits(dbt, last);
    }
    int days = days(runsStart, last);
    Comparator<Row> dearestFirst =
        Comparator.comparingLong((Row row) -> -row.totals.credits.over(days, last))
            .thenComparing(row -> row.totals.key.toString());
    List<Row> rows = new ArrayList<>();
    for (Collection<ModelTotals> model : models.byModel()) {
      model.forEach(totals -> rows.add(Row.of(totals, model.size() == 1)));
    }
    rows.removeIf(row -> row.runs == 0 && row.totals.credits.over(days, last) == 0);
    return input
        .report(columns(last, input, upstream), rows, dearestFirst, dearestFirst)
        .withNoteIf(
            !rows.isEmpty(),
            "The windows end on %s%s. Runs count from %s."
                .formatted(
                    last, last.equals(input.today()) ? ", which is under way" : "", runsStart));
  }

  private static int days(LocalDate first, LocalDate last) {
    return Math.toIntExact(DAYS.between(first, last) + 1);
  }

  private static List<@Nullable String> model(LabelSet labels) {
    return MODEL.stream().<@Nullable String>map(labels::get).toList();
  }

  /** A model that ran only before the windows has a row too, for its runs. */
  private void readDays(SpendFilter filter) {
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, hour_ms, nanocredits FROM hourly_costs WHERE")
            .then(filter.onHours()),
        row -> {
          LabelSet set = labels.accepted(row.number(1), row.number(2));
          if (set != null && set.get(Dimension.MODEL) != null) {
            totalsOf(row.number(1), set).credits.add(UtcDays.of(row.number(3)), row.number(4));
          }
        });
  }

  private ModelTotals totalsOf(long id, LabelSet set) {
    return byLabelSet.computeIfAbsent(
        id,
        unused -> {
          ModelTotals totals =
              byKey.computeIfAbsent(
                  new Key(model(set), schemas.get(id)), key -> new ModelTotals(key, set));
          totals.workloads.add(set.get(Dimension.WORKLOAD));
          return totals;
        });
  }

  /** Such statements count with the dearest schema in which their workload is built. */
  private void placeStatementsWithoutSchema(LocalDate last) {
    for (Collection<ModelTotals> model : byModel()) {
      for (ModelTotals unplaced : Collections2.filter(model, totals -> totals.key.schema == null)) {
        model.stream()
            .filter(totals -> totals != unplaced)
            .filter(totals -> !Collections.disjoint(totals.workloads, unplaced.workloads))
            .max(
                Comparator.comparingLong(
                        (ModelTotals totals) -> totals.credits.over(FOUR_WEEKS, last))
                    .thenComparing(totals -> totals.key.toString()))
            .ifPresent(
                dearest -> {
                  dearest.credits.add(unplaced.credits);
                  byKey.put(unplaced.key, dearest);
                });
      }
    }
    byLabelSet.replaceAll((id, totals) -> requireNonNull(byKey.get(totals.key)));
  }

  private Collection<Collection<ModelTotals>> byModel() {
    return Multimaps.index(Set.copyOf(byKey.values()), totals -> totals.key.model).asMap().values();
  }

  /** A query counts in the period in which it began to execute, with its hours after that. */
  private void readRuns(LocalDate first, LocalDate last) {
    SpendFilter period = SpendFilter.days(first, last);
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, hour_ms, nanocredits, runs FROM hourly_costs")
            .then("WHERE runs IS NOT NULL AND")
            .then(
                SpendFilter.days(first, last.plusDays(RowValues.LONGEST_QUERY.toDays())).onHours()),
        row -> {
          long dagRunId = row.number(2);
          ModelTotals totals = byLabelSet.get(row.number(1));
          LabelSet set = labels.accepted(row.number(1), dagRunId);
          if (totals == null || set == null) {
            return;
          }
          for (RunParts.Part part :
              RunParts.parse(
                  row.textOrEmpty(5),
                  row.number(3),
                  row.number(4),
                  set.get(Dimension.DAG),
                  dagRunId)) {
            if (period.covers(part.firstHourMs())) {
              totals.runs.add(part.run().name(), part.fromMs(), part.toMs(), part.nanocredits());
              totals.runsKnownBy.add(part.run().knownBy());
            }
          }
        });
  }

  /** For each model, the four weeks' credits of all that feeds only it. */
  private Map<Build, Long> upstreamCredits(DbtProjects dbt, LocalDate last) {
    Map<String, DbtLineage> lineages = new HashMap<>();
    Map<Build, Long> upstream = new HashMap<>();
    for (ModelTotals totals : Set.copyOf(byKey.values())) {
      DbtNodeId node = totals.nodeIn(dbt).id();
      if (node != null && node.isBuilt()) {
        long credits = totals.credits.over(FOUR_WEEKS, last);
        lineages
            .computeIfAbsent(totals.labels.warehouse().account(), dbt::lineage)
            .soleConsumersOf(node)
            .forEach(consumer -> upstream.merge(totals.buildOf(consumer), credits, Long::sum));
      }
    }
    return upstream;
  }

  private static ReportLayout<Row> columns(
      LocalDate last, ReportInput input, Map<Build, Long> upstream) {
    PriceList prices = input.prices();
    LocalDate from = input.request().from();
    DbtProjects dbt = input.ownership().owners().dbt();
    ReportLayout.Cell<Row> withUpstream =
        row -> {
          DbtNodeId node = row.totals.nodeIn(dbt).id();
          return node == null
              ? null
              : row.totals.credits.over(FOUR_WEEKS, last)
                  + upstream.getOrDefault(row.totals.buildOf(node), 0L);
        };
    ReportLayout.Cell<Row> cost =
        row ->
            row.median == null
                ? null
                : prices.cost(row.median, row.totals.labels.warehouse().account(), last);
    return new ReportLayout<Row>()
        .add("account", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.ACCOUNT))
        .add("project", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.PROJECT))
        .add("model", Content.LABEL, row -> row.get(Dimension.MODEL))
        .add("target", Content.LABEL, Place.IF_VARIED, row -> row.get(Dimension.TARGET))
        .total(
            "credits_in_period",
            Content.CREDITS,
            Place.IF_ANY,
            row -> from == null ? null : row.totals.credits.over(days(from, last), last))
        .total("credits_1_day", Content.CREDITS, row -> row.totals.credits.over(1, last))
        .total("credits_7_days", Content.CREDITS, row -> row.totals.credits.over(WEEK, last))
        .total("credits_28_days", Content.CREDITS, row -> row.totals.credits.over(FOUR_WEEKS, last))
        .total("runs", Content.COUNT, Row::runs)
        .add("credits_per_run", Content.CREDITS, Row::median)
        .add("cost_per_run", Content.MONEY, Place.IF_ANY, cost)
        .currency(cost)
        .add("runs_known_by", Content.WORD, row -> row.totals.knownBy())
        .add("schema", Content.LABEL, Place.IF_ANY, Row::schema)
        .add("credits_with_upstream", Content.CREDITS, Place.IF_ANY, withUpstream)
        .add("dbt_owner", Content.LABEL, Place.ASIDE, row -> row.totals.nodeIn(dbt).owner())
        .add("dbt_group", Content.LABEL, Place.NOWHERE, row -> row.totals.nodeIn(dbt).group())
        .add(
            "dbt_tags",
            Content.LABEL,
            Place.NOWHERE,
            row -> emptyToNull(String.join(", ", row.totals.nodeIn(dbt).tags())));
  }
}
