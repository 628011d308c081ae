package dev.snowfence.core.suspension;

import com.google.common.collect.Comparators;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.ledger.WarehouseStates;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.SuspendPlan;
import dev.snowfence.state.SuspendPlanning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The warehouse stage's part: applies {@link EarlySuspension} to each opted-in ledger. */
public final class SuspendPlanner {
  private static final int HISTORY_HOURS = EpochHours.A_WEEK;
  private static final int MOST_QUERIES = 50_000;
  private static final int MOST_RESUMES = 500;
  private static final Duration SHORTEST_REST = Duration.ofHours(1);

  /** A busy warehouse is planned less often, so that replaying a year stays quick. */
  private static final Duration REST_FOR_EACH_QUERY = Duration.ofMillis(500);

  private final StateTable<SuspendPlanning> plannings;
  private final QueryLedger ledger;
  private final WarehouseStates states;

  public SuspendPlanner(StateTables tables, QueryLedger ledger, WarehouseStates states) {
    plannings = tables.open("planning", SuspendPlanning.class);
    this.ledger = ledger;
    this.states = states;
  }

  /** The plans that are due at a poll's end. */
  public List<SuspendPlan> plan(UsageEvent end) {
    List<SuspendPlan> plans = new ArrayList<>();
    for (String name : ((PollEnd) end.getFact()).getSettings().getSuspendIdle()) {
      ScopeKey warehouse = new ScopeKey(end.getAccount(), name);
      WarehouseRow shown = states.shown(warehouse);
      if (shown != null) {
        planIfDue(warehouse, shown, end.getOrigin().getObservedAt()).ifPresent(plans::add);
      }
    }
    return plans;
  }

  private Optional<SuspendPlan> planIfDue(ScopeKey warehouse, WarehouseRow shown, Instant now) {
    SuspendPlanning known = plannings.get(warehouse.key());
    Long setting = shown.getAutoSuspendSeconds();
    List<Long> resumes = withLatest(known == null ? List.of() : known.getResumes(), shown);
    if (known != null
        && now.isBefore(known.getDueAt())
        && Objects.equals(known.getAutoSuspendSeconds(), setting)) {
      if (!resumes.equals(known.getResumes())) {
        plannings.put(warehouse.key(), new SuspendPlanning(known.getDueAt(), setting, resumes));
      }
      return Optional.empty();
    }
    List<QueryRow> queries = latestQueries(warehouse, now);
    Duration rest =
        Comparators.max(SHORTEST_REST, REST_FOR_EACH_QUERY.multipliedBy(queries.size()));
    plannings.put(warehouse.key(), new SuspendPlanning(now.plus(rest), setting, resumes));
    long coldCacheMs = ColdCache.costMs(queries, resumes);
    Long waitMs =
        new EarlySuspension(
                queries.stream().mapToLong(row -> row.getStartedAt().toEpochMilli()).toArray(),
                queries.stream().mapToLong(row -> row.getEndedAt().toEpochMilli()).toArray())
            .choose(setting, coldCacheMs)
            .map(EarlySuspension.Choice::waitMs)
            .orElse(null);
    return Optional.of(new SuspendPlan(warehouse.account(), warehouse.name(), waitMs, coldCacheMs));
  }

  private static List<Long> withLatest(List<Long> resumes, WarehouseRow shown) {
    Instant latest = shown.getResumedAt();
    if (latest == null || resumes.contains(latest.toEpochMilli())) {
      return resumes;
    }
    List<Long> more = new ArrayList<>(resumes);
    more.add(latest.toEpochMilli());
    return more.subList(Math.max(0, more.size() - MOST_RESUMES), more.size());
  }

  /** Those that used the warehouse's compute, in whole hours. */
  private List<QueryRow> latestQueries(ScopeKey warehouse, Instant now) {
    List<QueryRow> queries = new ArrayList<>();
    long last = EpochHours.of(now);
    for (long hour = last; hour > last - HISTORY_HOURS && queries.size() < MOST_QUERIES; hour--) {
      for (LedgerQuery query : ledger.in(warehouse, hour)) {
        if (query.row().getSize() != null && query.executing().lastHour() == hour) {
          queries.add(query.row());
        }
      }
    }
    return queries;
  }
}
