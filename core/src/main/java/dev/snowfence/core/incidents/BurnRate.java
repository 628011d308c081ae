package dev.snowfence.core.incidents;

import static java.util.Comparator.comparingLong;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.RecentCosts;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.ledger.WarehouseMeters;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.Episode;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.WarehouseSnapshot;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How fast an open incident's culprit is spending, in nanocredits an hour, as the sources last
 * showed it. Every alert, report and page gives this figure.
 */
record BurnRate(
    SpendHistoryReader spending,
    RecentCosts costs,
    SourceCoverage coverage,
    @Nullable WarehouseSnapshot snapshot) {
  private static final long MINUTE = 60_000;

  /** Long enough to hold several tries of a retry loop. */
  private static final long LOOP_WINDOW = 10 * MINUTE;

  /** More digits would only show the rounding of the estimates. */
  private static final MathContext PRECISION = new MathContext(6);

  long of(TrackedIncident open, long floor) {
    boolean ofWarehouse =
        open.incident.getKind() == IncidentKind.RESIZED
            || open.lastEpisodes().stream()
                .map(Episode::getMeasured)
                .anyMatch(SeriesCatalogue::isMetered);
    if (ofWarehouse && snapshot != null && !isOutdated(snapshot, open)) {
      WarehouseRow row = snapshot.getRow();
      // After an hour that was watched and found normal, what it burns is ordinary work.
      boolean normalSince =
          EpochHours.of(snapshot.getAt()) > open.lastHour() + 1
              && coverage.has(Source.SHOW_WAREHOUSES, open.lastHour() + 1);
      return normalSince ? 0 : row.getNanocreditsPerHour() * row.getStartedClusters();
    }
    if (open.lastEpisodes().stream()
        .map(Episode::getMeasured)
        .allMatch(SeriesCatalogue::isMetered)) {
      boolean latest = open.lastHour() >= EpochHours.of(coverage.end(SeriesCatalogue.METER)) - 1;
      return latest ? hourlyAverage(open) : 0;
    }
    // Only new rows can start a burn again, and finding out means reading an hour's queries.
    return open.stale || open.incident.getBurnNanocreditsPerHour() > 0 ? ofQueries(open, floor) : 0;
  }

  private static boolean isOutdated(WarehouseSnapshot snapshot, TrackedIncident open) {
    return snapshot
        .getAt()
        .plus(WarehouseMeters.SNAPSHOT_HOLDS)
        .isBefore(open.incident.getEvidenceAt());
  }

  private long ofQueries(TrackedIncident open, long floor) {
    // The owner of a runaway goes on with ordinary work after it.
    long least = open.incident.getKind() == IncidentKind.RUNAWAY_QUERY ? floor / 2 : 0;
    Predicate<QueryRow> counts =
        row ->
            SeriesCatalogue.of(row.getLabels()).contains(open.culprit)
                && (row.getNanocreditsPerHour() == 0
                    || row.getNanocreditsPerHour() / EpochHours.MILLIS * row.getExecutionMs()
                        >= least);
    long evidenceAt = open.incident.getEvidenceAt().toEpochMilli();
    List<LedgerQuery> recent =
        costs.queries(new TimeSpan(evidenceAt - LOOP_WINDOW, evidenceAt)).stream()
            .filter(query -> counts.test(query.row()))
            .sorted(comparingLong(query -> query.executing().from()))
            .toList();
    TimeSpan window = window(open, recent);
    if (window == null) {
      return 0;
    }
    if (recent.stream().allMatch(query -> query.row().getNanocreditsPerHour() == 0)) {
      return hourlyAverage(open); // An adaptive warehouse is priced only by its hourly meter.
    }
    return perHour(costs.nanocredits(window, counts), window.millis());
  }

  /**
   * The last minute of a long query, or else the last few of a loop, with its pauses. Null once the
   * queries have stopped: none is running, and the pause is twice any that they made before.
   */
  private @Nullable TimeSpan window(TrackedIncident open, List<LedgerQuery> recent) {
    if (recent.isEmpty()) {
      return null;
    }
    long first = recent.get(0).executing().from();
    long last = first;
    long longestPause = 0;
    boolean running = false;
    boolean lasting = false;
    for (LedgerQuery query : recent) {
      TimeSpan span = query.executing();
      longestPause = Math.max(longestPause, span.from() - last);
      last = Math.max(last, span.to());
      running |= open.isRunning(query.row());
      lasting |= open.isRunning(query.row()) && span.millis() >= MINUTE;
    }
    long now = running ? last : Math.max(last, coverage.end(SeriesCatalogue.QUERIES));
    if (!running && (open.stopped >= last || now - last >= 2 * longestPause)) {
      return null;
    }
    return new TimeSpan(Math.max(first, now - (lasting ? MINUTE : LOOP_WINDOW)), now);
  }

  /** The higher of the last two hours, since the meter's latest may be partial. */
  private long hourlyAverage(TrackedIncident open) {
    long highest = 0;
    for (Episode episode : open.episodes) {
      if (episode.getHour() >= open.lastHour() - 1) {
        SeriesHour hour = spending.at(episode.getMeasured(), episode.getHour());
        long millis = Math.max(MINUTE, hour.getToMs() - hour.getFromMs());
        highest = Math.max(highest, perHour(hour.getNanocredits(), millis));
      }
    }
    return highest;
  }

  private static long perHour(long nanocredits, long millis) {
    return BigDecimal.valueOf(nanocredits)
        .multiply(BigDecimal.valueOf(EpochHours.MILLIS))
        .divide(BigDecimal.valueOf(millis), PRECISION)
        .longValue();
  }
}
