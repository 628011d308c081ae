package dev.snowfence.core.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Ordering;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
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
      Comparator.comparingLong((RunPart run) -> -run.getNanocredits())
          .thenComparingLong(RunPart::getFromMs)
          .thenComparing(RunPart::getTopQuery);

  /** A query, with its time and its credits in the hour. */
  private record Member(QueryCharge charge, TimeSpan span, long cost, long extra) {}

  private HourSummaries() {}

  /**
   * Adds every series that the hour's queries count in, under their own labels.
   *
   * @param positions is asked for the {@link SampleAlias} position of each query that a run names
   */
  public static void ofQueries(
      long hour,
      List<QueryCharge> charges,
      RunningRates rates,
      ToIntFunction<String> positions,
      SeriesDayBuilder day) {
    Map<Series, List<Member>> bySeries = Maps.newLinkedHashMapWithExpectedSize(charges.size());
    for (QueryCharge charge : charges) {
      long extra = ExtraCredits.of(charge.amount());
      Member member =
          new Member(
              charge,
              charge.query().executing().within(hour),
              charge.amount().getNanocredits() + extra,
              extra);
      for (Series series : SeriesCatalogue.of(charge.query().row(), charge.labels())) {
        bySeries.computeIfAbsent(series, unused -> new ArrayList<>(2)).add(member);
      }
    }
    bySeries.forEach(
        (series, own) -> {
          boolean pattern = series.getKind() == SeriesKind.PATTERN;
          if (!pattern || cost(own) >= LEAST_PATTERN) {
            QueryCharge first = own.get(0).charge;
            boolean labelled = pattern || series.getKind() == SeriesKind.WORKLOAD;
            Labels labels = labelled ? labelsIn(series, first.query().row(), first.labels()) : null;
            day.add(series, labels, ofSeries(series, hour, own, rates), positions);
          }
        });
  }

  private static long cost(List<Member> members) {
    long cost = 0;
    for (Member member : members) {
      cost += member.cost;
    }
    return cost;
  }

  /** A query's own labels, except in its task's series. */
  private static Labels labelsIn(Series series, QueryRow row, Labels inherited) {
    return TaskLabels.isTask(inherited) && series.getName().equals(inherited.getWorkload())
        ? inherited
        : row.getLabels();
  }

  private static SeriesHour ofSeries(
      Series series, long hour, List<Member> members, RunningRates rates) {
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
    List<RunPart> parts = new ArrayList<>(members.size());
    List<String> running = new ArrayList<>();
    for (Member member : members) {
      QueryCharge charge = member.charge;
      QueryRow row = charge.query().row();
      TimeSpan span = member.span;
      long cost = member.cost;
      long estimate = charge.estimate() > 0 ? charge.estimate() + member.extra : cost;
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
    List<QueryCharge> charges = Lists.transform(members, Member::charge);
    long runningRate = running.isEmpty() ? 0 : rates.of(charges);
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
        recent(new TimeSpan(to - RECENT_MILLIS, to).within(hour), members, runningRate),
        ExtraCredits.usedBy(charges));
  }

  private static RecentActivity recent(TimeSpan window, List<Member> members, long runningRate) {
    List<TimeSpan> spans = new ArrayList<>(2);
    long credits = 0;
    for (Member member : members) {
      TimeSpan span = member.span;
      if (span.to() > window.from() && span.millis() > 0) {
        spans.add(span.within(window));
        credits += span.share(member.charge.estimate() + member.extra, window);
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
    return new RecentActivity(first, longestPause, credits, runningRate);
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

  /**
   * Adds all that the warehouse burned, if anything is known to have, and its idle time: what
   * burned beyond the queries, and beyond the time in which SHOW WAREHOUSES saw any run.
   */
  static void ofMeter(SeriesHour queries, MeterHour meter, SeriesDayBuilder day) {
    long burned = burned(meter);
    if (burned == 0) {
      return;
    }
    long free = burned - meter.getBusyNanocredits();
    long extra = ExtraCredits.allIn(queries);
    long idle = Math.max(0, Math.min(free, burned - (queries.getNanocredits() - extra)));
    long asEstimated = Math.max(0, burned - (queries.getAsEstimated() - extra));
    day.add(SeriesCatalogue.METER, null, metered(queries, meter, burned, burned));
    day.add(SeriesCatalogue.IDLE, null, metered(queries, meter, idle, asEstimated));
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
    List<RunPart> runs = parts;
    if (!areApart(parts)) {
      runs = new ArrayList<>(Lists.transform(WorkloadRun.of(parts), WorkloadRun::merged));
    }
    runs.removeIf(run -> run.getNanocredits() <= 0);
    return Ordering.from(DEAREST_FIRST).leastOf(runs, DEAREST_RUNS);
  }

  /** Whether each is plainly a run of its own, as most are. */
  private static boolean areApart(List<RunPart> parts) {
    for (RunPart part : parts) {
      if (!part.getRun().equals(part.getTopQuery())) {
        return parts.size() == 1;
      }
    }
    return true;
  }
}
