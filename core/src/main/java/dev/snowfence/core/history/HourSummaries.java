package dev.snowfence.core.history;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.ledger.RunningRates;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.runs.RunId;
import dev.snowfence.core.runs.TaskLabels;
import dev.snowfence.core.spend.SpendSoFar;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.RecentActivity;
import dev.snowfence.state.RunPart;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import dev.snowfence.state.SeriesSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Summarises an hour for detection, in a size that does not grow with its queries. */
public final class HourSummaries {
  /** How far back a {@link RecentActivity} reaches: several tries of a retry loop. */
  public static final long RECENT_MILLIS = 10 * 60_000;

  /** Most statements cost less in an hour, and are left to their user's series. */
  private static final long LEAST_PATTERN = Credits.ONE / 20;

  private static final int DEAREST_RUNS = 8;
  private static final int RUNNING_QUERIES = 100;

  private static final Comparator<RunPart> DEAREST_FIRST =
      Comparator.comparingLong(part -> -part.getNanocredits());

  private HourSummaries() {}

  /** Every series that the hour's queries count in, under their own labels. */
  public static List<SeriesSummary> of(long hour, List<QueryCharge> charges, RunningRates rates) {
    Map<Series, List<QueryCharge>> bySeries = new LinkedHashMap<>();
    for (QueryCharge charge : charges) {
      for (Series series : SeriesCatalogue.of(charge.query().row(), charge.labels())) {
        bySeries.computeIfAbsent(series, unused -> new ArrayList<>()).add(charge);
      }
    }
    List<SeriesSummary> summaries = new ArrayList<>();
    bySeries.forEach(
        (series, own) -> {
          SeriesKind kind = series.getKind();
          boolean pattern = kind == SeriesKind.PATTERN;
          if (!pattern
              || own.stream()
                      .mapToLong(
                          each -> each.amount().getNanocredits() + ExtraCredits.of(each.amount()))
                      .sum()
                  >= LEAST_PATTERN) {
            boolean labelled = pattern || kind == SeriesKind.WORKLOAD;
            Labels labels =
                labelled ? labelsIn(series, own.get(0).query().row(), own.get(0).labels()) : null;
            summaries.add(new SeriesSummary(series, labels, ofQueries(series, hour, own, rates)));
          }
        });
    return summaries;
  }

  /** A query's own labels, except in its task's series. */
  private static Labels labelsIn(Series series, QueryRow row, Labels inherited) {
    return TaskLabels.isTask(inherited) && series.getName().equals(inherited.getWorkload())
        ? inherited
        : row.getLabels();
  }

  private static SeriesHour ofQueries(
      Series series, long hour, List<QueryCharge> charges, RunningRates rates) {
    long credits = 0;
    long estimated = 0;
    long asEstimated = 0;
    long scheduled = 0;
    int queries = 0;
    int failed = 0;
    long rate = 0;
    long from = Long.MAX_VALUE;
    long to = Long.MIN_VALUE;
    long due = 0;
    List<RunPart> parts = new ArrayList<>();
    List<String> running = new ArrayList<>();
    for (QueryCharge charge : charges) {
      QueryRow row = charge.query().row();
      TimeSpan span = charge.query().executing().within(hour);
      long extra = ExtraCredits.of(charge.amount());
      long cost = charge.amount().getNanocredits() + extra;
      long estimate = charge.estimate() > 0 ? charge.estimate() + extra : cost;
      credits += cost;
      estimated += charge.amount().getEstimatedNanocredits();
      asEstimated += estimate;
      Labels labels = labelsIn(series, row, charge.labels());
      scheduled += RunId.isScheduled(labels.getWorkloadKind()) ? cost : 0;
      queries += (int) charge.amount().getQueries();
      failed += row.getStatus() == QueryStatus.FAILED ? (int) charge.amount().getQueries() : 0;
      rate = Math.max(rate, row.getNanocreditsPerHour());
      from = Math.min(from, span.from());
      to = Math.max(to, span.to());
      due = Math.max(due, charge.query().polledDue());
      String run = runOf(series, row, charge.labels());
      if (run != null && span.from() < TimeSpan.ofHour(hour).to()) {
        parts.add(
            new RunPart(
                run,
                span.from(),
                span.to(),
                cost,
                estimate,
                row.getQueryId(),
                cost,
                row.getStatus() == QueryStatus.CANCELLED));
      }
      if (rates.isRunning(charge.query()) && running.size() < RUNNING_QUERIES) {
        running.add(row.getQueryId());
      }
    }
    return new SeriesHour(
        hour,
        credits,
        estimated,
        asEstimated,
        scheduled,
        queries,
        failed,
        rate,
        from,
        to,
        due,
        dearest(parts),
        running,
        recent(new TimeSpan(to - RECENT_MILLIS, to).within(hour), charges, rates),
        ExtraCredits.usedBy(charges));
  }

  private static RecentActivity recent(
      TimeSpan window, List<QueryCharge> charges, RunningRates rates) {
    List<TimeSpan> spans = new ArrayList<>();
    long credits = 0;
    for (QueryCharge charge : charges) {
      TimeSpan span = charge.query().executing().within(window.firstHour());
      if (span.to() > window.from() && span.millis() > 0) {
        spans.add(span.within(window));
        credits += span.share(charge.estimate() + ExtraCredits.of(charge.amount()), window);
      }
    }
    spans.sort(Comparator.comparingLong(TimeSpan::from));
    long first = spans.isEmpty() ? window.to() : spans.get(0).from();
    long reached = first;
    long longestPause = 0;
    for (TimeSpan span : spans) {
      longestPause = Math.max(longestPause, span.from() - reached);
      reached = Math.max(reached, span.to());
    }
    return new RecentActivity(first, longestPause, credits, rates.of(charges));
  }

  /** An hour of a service or of its object, of which only the credits are known. */
  public static SeriesHour ofService(long hour, long credits, long polledDue) {
    return SeriesHour.newBuilder(SeriesTimeline.quiet(hour))
        .setNanocredits(credits)
        .setAsEstimated(credits)
        .setToMs(TimeSpan.ofHour(hour).to())
        .setPolledDueMs(polledDue)
        .build();
  }

  /** All that the warehouse burned. Null if nothing is known to have. */
  static @Nullable SeriesHour ofMeter(SeriesHour queries, MeterHour meter) {
    long burned = burned(meter);
    return burned == 0 ? null : metered(queries, meter, burned, burned);
  }

  /** What burned beyond the queries, and beyond the time in which SHOW WAREHOUSES saw any run. */
  static @Nullable SeriesHour ofIdle(SeriesHour queries, MeterHour meter) {
    long free = burned(meter) - meter.getBusyNanocredits();
    long extra = ExtraCredits.allIn(queries);
    long idle = Math.max(0, Math.min(free, burned(meter) - (queries.getNanocredits() - extra)));
    long asEstimated = Math.max(0, burned(meter) - (queries.getAsEstimated() - extra));
    return burned(meter) == 0 ? null : metered(queries, meter, idle, asEstimated);
  }

  private static long burned(MeterHour meter) {
    MeterRow row = meter.getRow();
    return SpendSoFar.ofUptime(
        row == null ? 0 : row.getComputeNanocredits(), meter.getObservedNanocredits());
  }

  private static SeriesHour metered(
      SeriesHour queries, MeterHour meter, long credits, long asEstimated) {
    TimeSpan hour = TimeSpan.ofHour(queries.getHour());
    boolean unmetered = meter.getRow() == null;
    return new SeriesHour(
        queries.getHour(),
        credits,
        unmetered ? credits : Math.min(credits, queries.getEstimatedNanocredits()),
        asEstimated,
        Math.min(credits, queries.getScheduledNanocredits()),
        queries.getQueries(),
        queries.getFailed(),
        queries.getRate(),
        hour.from(),
        unmetered ? Math.min(hour.to(), meter.getPolledDueMs()) : hour.to(),
        meter.getPolledDueMs(),
        List.of(),
        List.of(),
        null,
        null);
  }

  /** The name of the series' run that a query is part of. A meter has no runs. */
  public static @Nullable String runOf(Series series, QueryRow row, Labels inherited) {
    Labels labels = labelsIn(series, row, inherited);
    if (TaskLabels.isTask(labels)) {
      return TaskLabels.invocation(row);
    }
    return switch (series.getKind()) {
      case WORKLOAD -> {
        RunId id = RunId.of(labels.getDagRun(), row.getNotes().getInvocation());
        yield id.isSingleQuery(labels.getWorkloadKind()) ? row.getQueryId() : id.name();
      }
      case DAG -> requireNonNullElse(labels.getDagRun(), row.getQueryId());
      case PATTERN, TAG, QUERIES -> row.getQueryId();
      case IDLE, METER -> null;
    };
  }

  private static List<RunPart> dearest(List<RunPart> parts) {
    List<RunPart> runs = new ArrayList<>();
    for (WorkloadRun run : WorkloadRun.of(parts)) {
      RunPart whole = run.merged();
      if (whole.getNanocredits() > 0) {
        runs.add(whole);
      }
    }
    runs.sort(DEAREST_FIRST);
    return List.copyOf(runs.subList(0, Math.min(DEAREST_RUNS, runs.size())));
  }
}
