package dev.snowfence.core.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import dev.snowfence.columns.BatchWriter;
import dev.snowfence.columns.QueryFact;
import dev.snowfence.core.WarehouseEngine;
import dev.snowfence.core.expiry.ExpiredHours;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.ExpiredHourPart;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.UsageEvents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Restates the start of one partition of usage, in two passes over its records. Each expired hour
 * takes the place of its queries' rows. All else keeps its offset, so a replay from the checkpoint
 * meets the same polls, settings and outcomes in the same order.
 */
public final class PartitionCheckpoint {
  /** A call or a task's run labels statements of up to this long before or after it. */
  private static final Duration LONGEST_QUERY = Duration.ofDays(8);

  private record Hour(ScopeKey warehouse, long hour) {}

  /** The poll's end before which an expired hour is stated. */
  private record Place(long offset, Origin origin) {}

  private record AccountHour(String account, long hour) {}

  private record AccountWriter(String account, Writer writer) {}

  private final ExpiredDetail expired;
  private final WarehouseEngine engine;
  private final Map<Hour, Place> places = new LinkedHashMap<>();
  private final Set<Hour> expiredEarlier = new HashSet<>();
  private final Map<AccountHour, Long> lastEnds = new HashMap<>();
  private final Set<AccountWriter> unsettled = new HashSet<>();
  private final SetMultimap<String, String> imports = HashMultimap.create();
  private final List<DaySummary> priced = new ArrayList<>();

  // Of the second pass.
  private final ListMultimap<Long, Hour> hoursByOffset = ArrayListMultimap.create();
  private final Map<String, SourceCoverage> unstatedReads = new HashMap<>();

  /** The tables start empty. */
  public PartitionCheckpoint(StateTables tables, ExpiredDetail expired) {
    this.expired = expired;
    engine =
        new WarehouseEngine(
            tables,
            Publisher.NONE,
            change ->
                Iterables.addAll(priced, Iterables.filter(change.getItems(), DaySummary.class)));
  }

  /** The first pass. It takes the events of each record that counts, in order. */
  public void study(long offset, List<UsageEvent> events) {
    for (UsageEvent event : events) {
      String account = event.getAccount();
      Origin origin = event.getOrigin();
      QueryFact query = QueryFact.of(origin, event.getFact());
      if (query != null && expired.covers(account, query.start()) && !engine.isLate(event)) {
        unsettled.add(new AccountWriter(account, origin.getWriter()));
        noteImport(account, origin);
      } else if (event.getFact() instanceof ExpiredHourPart part) {
        expiredEarlier.add(new Hour(warehouse(event), EpochHours.of(part.getHour())));
      } else if (event.getFact() instanceof PollEnd) {
        unsettled.remove(new AccountWriter(account, origin.getWriter()));
        if (isExpiredRoutineEnd(event)) {
          lastEnds.put(hourOf(event), offset);
        }
      }
    }
    var unused = engine.accept(events);
    priced.forEach(day -> place(day, new Place(offset, events.get(0).getOrigin())));
    priced.clear();
  }

  /** At the first poll that priced it once it was over, so that it is judged much as it was. */
  private void place(DaySummary day, Place here) {
    ScopeKey warehouse = new ScopeKey(day.getAccount(), day.getWarehouse());
    for (HourSummary summary : day.getHours()) {
      long hour = summary.getHour();
      if (summary.getSamples() != null
          && !warehouse.isService()
          && expired.covers(day.getAccount(), EpochHours.start(hour))) {
        places.merge(
            new Hour(warehouse, hour),
            here,
            (known, later) -> EpochHours.of(known.origin.getObservedAt()) > hour ? known : later);
      }
    }
  }

  private void noteImport(String account, Origin origin) {
    if (origin.getPoll().startsWith(UsageEvents.IMPORT_PREFIX)) {
      imports.put(account, origin.getPoll());
    }
  }

  /** Ends the first pass. Returns the accounts' imports that cannot be taken back afterwards. */
  public SetMultimap<String, String> finishStudy() {
    if (!unsettled.isEmpty()) {
      throw new UserError(
          "An import or backfill of account %s has not ended, so nothing was deleted. Let it finish, or take it back."
              .formatted(unsettled.iterator().next().account));
    }
    places.keySet().removeAll(expiredEarlier);
    places.forEach(
        (hour, place) -> {
          hoursByOffset.put(place.offset, hour);
          noteImport(hour.warehouse.account(), place.origin);
        });
    return imports;
  }

  /**
   * The second pass, over the same records. It gives any parts of expired hours, and then one
   * record at most in this one's place. If it returns true, that is the record as it was stored.
   */
  public boolean restate(long offset, List<UsageEvent> events, Consumer<UsageEvent> records) {
    UsageEvent first = events.get(0);
    for (Hour hour : hoursByOffset.get(offset)) {
      for (ExpiredHourPart part :
          ExpiredHours.split(hour.hour, engine.expire(hour.warehouse, hour.hour))) {
        records.accept(
            new UsageEvent(first.getAccount(), hour.warehouse.name(), first.getOrigin(), part));
      }
    }
    if (first.getFact() instanceof PollEnd end && isExpiredRoutineEnd(first)) {
      restateEnd(offset, first, end).ifPresent(records);
      return false;
    }
    List<UsageEvent> kept = events.stream().filter(this::isKept).toList();
    if (kept.size() == events.size()) {
      return true;
    }
    if (kept.size() == 1) {
      records.accept(kept.get(0));
    } else if (!kept.isEmpty()) {
      List<QueryFact> rows =
          kept.stream()
              .map(event -> requireNonNull(QueryFact.of(event.getOrigin(), event.getFact())))
              .toList();
      records.accept(
          new UsageEvent(
              first.getAccount(),
              first.getWarehouse(),
              first.getOrigin(),
              BatchWriter.write(rows)));
    }
    return false;
  }

  /** An expired hour's routine polls become one, or replays would slow with every year. */
  private Optional<UsageEvent> restateEnd(long offset, UsageEvent event, PollEnd end) {

    SourceCoverage read =
        requireNonNullElse(unstatedReads.remove(event.getAccount()), new SourceCoverage(List.of()))
            .with(end.getReads());
    if (offset != requireNonNull(lastEnds.get(hourOf(event)))) {
      unstatedReads.put(event.getAccount(), read);
      return Optional.empty();
    }
    return Optional.of(
        new UsageEvent(
            event.getAccount(),
            event.getWarehouse(),
            event.getOrigin(),
            new PollEnd(read.reads(), end.getProblems(), end.getSettings())));
  }

  private boolean isExpiredRoutineEnd(UsageEvent end) {
    return end.getOrigin().getWriter() == Writer.POLLER
        && expired.covers(end.getAccount(), end.getOrigin().getObservedAt());
  }

  /** A query's rows all stay or all go, so that the same version wins. */
  private boolean isKept(UsageEvent event) {
    Object fact = event.getFact();
    QueryFact query = QueryFact.of(event.getOrigin(), fact);
    if (query != null) {
      OptionalLong last = engine.lastHourOf(warehouse(event), query.id());
      return last.isPresent()
          && !expired.covers(event.getAccount(), EpochHours.start(last.getAsLong()));
    }
    Instant time;
    if (fact instanceof ProcedureCall call) {
      time = call.getEndedAt();
    } else if (fact instanceof TaskRunRow run) {
      time = run.getCompletedAt();
    } else if (fact instanceof RefreshRow) {
      time = event.getOrigin().getObservedAt();
    } else {
      return true;
    }
    return !expired.covers(event.getAccount(), time.plus(LONGEST_QUERY));
  }

  private static AccountHour hourOf(UsageEvent end) {
    return new AccountHour(end.getAccount(), EpochHours.of(end.getOrigin().getObservedAt()));
  }

  private static ScopeKey warehouse(UsageEvent event) {
    return new ScopeKey(event.getAccount(), event.getWarehouse());
  }
}
