package dev.snowfence.core;

import dev.snowfence.core.evidence.EvidenceStore;
import dev.snowfence.core.history.BilledCloudServices;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistory;
import dev.snowfence.core.incidents.AnomalyListener;
import dev.snowfence.core.incidents.IncidentTracker;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.policy.CommandOutcomes;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.suspension.SuspendCommands;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.Change;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.Stretches;
import dev.snowfence.state.SuspendPlan;
import dev.snowfence.topics.RecordKeys;
import java.util.List;

/**
 * The second stage: history, detection, incidents and policy. It knows only the changes that each
 * partition's {@link WarehouseEngine} sends, and has those of every warehouse when it judges a
 * poll.
 */
public final class AccountEngine {
  private final SpendHistory history;
  private final EvidenceStore evidence;
  private final DirtyHours marks;
  private final BilledCloudServices cloud;
  private final StateTable<Stretches> stretches;
  private final StateTable<Expectation> expectations;
  private final CommandOutcomes outcomes;
  private final IncidentTracker incidents;
  private final SuspendCommands suspensions;

  public AccountEngine(StateTables tables, Publisher publisher, AnomalyListener anomalyListener) {
    history = new SpendHistory(tables);
    evidence = new EvidenceStore(tables);
    marks = new DirtyHours(tables, "judge");
    cloud = new BilledCloudServices(tables, history, marks);
    stretches = tables.open("coverage", Stretches.class);
    expectations = tables.open("expectation", Expectation.class);
    outcomes = new CommandOutcomes(tables);
    suspensions = new SuspendCommands(tables, evidence, publisher);
    incidents =
        new IncidentTracker(tables, history, evidence, outcomes, publisher, anomalyListener);
  }

  public void apply(Change change) {
    for (Object item : change.getItems()) {
      if (item instanceof DaySummary day) {
        add(day);
      } else if (item instanceof SuspendPlan plan) {
        suspensions.add(plan);
      } else if (item instanceof UsageEvent event) {
        accept(event);
      }
    }
  }

  private void add(DaySummary day) {
    ScopeKey warehouse = new ScopeKey(day.getAccount(), day.getWarehouse());
    history.revise(warehouse, day);
    evidence.add(warehouse, day);
    if (!warehouse.isService()) {
      cloud.mark(day.getWriter(), day.getAccount(), day.getHours().get(0).getHour());
    }
    for (HourSummary hour : day.getHours()) {
      marks.mark(day.getWriter(), warehouse, hour.getHour(), 0);
    }
  }

  /**
   * Between two polls, other partitions may be half applied. So whatever an event other than a
   * poll's end leads to must follow from its own warehouse's state alone.
   */
  private void accept(UsageEvent event) {
    ScopeKey warehouse = new ScopeKey(event.getAccount(), event.getWarehouse());
    Object fact = event.getFact();
    if (fact instanceof WarehouseRow row) {
      evidence.add(warehouse, event.getOrigin(), row);
    } else if (fact instanceof WarehouseEventRow row) {
      evidence.add(warehouse, row);
      marks.mark(event.getOrigin().getWriter(), warehouse, EpochHours.of(row.getAt()), 0);
    } else if (fact instanceof ActionRecord outcome) {
      // The only commands that name no warehouse are a serverless task's.
      ScopeKey scope =
          warehouse.name().isEmpty()
              ? ScopeKey.ofService(event.getAccount(), ServiceNames.SERVERLESS_TASK)
              : warehouse;
      outcomes.add(scope, outcome);
      incidents.follow(scope, event.getOrigin(), outcome, coverage(event.getAccount()).of(scope));
    } else if (fact instanceof Expectation expectation) {
      // It may concern any warehouse, so only the next poll's end reads it.
      expectations.put(RecordKeys.of(event.getAccount(), expectation.getId()), expectation);
    } else if (fact instanceof PollEnd) {
      begin(event).finish();
    }
  }

  /** For a caller that judges a poll's end piece by piece, in place of applying it. */
  public PollWork begin(UsageEvent event) {
    PollEnd end = (PollEnd) event.getFact();
    String account = event.getAccount();
    SourceCoverage coverage = coverage(account).with(end.getReads());
    stretches.put(account, new Stretches(coverage.reads()));
    PollWork judgement =
        new PollJudgement(
            marks,
            cloud,
            incidents,
            account,
            new IncidentTracker.Poll(
                event.getOrigin(),
                end.getSettings(),
                coverage,
                expectations.under(RecordKeys.of(account)).stream()
                    .map(StateTable.Row::value)
                    .toList()));
    // With the last piece, as other commands are, so that none is sent twice.
    return () -> {
      if (judgement.advance()) {
        return true;
      }
      suspensions.decide(event);
      return false;
    };
  }

  private SourceCoverage coverage(String account) {
    Stretches known = stretches.get(account);
    return new SourceCoverage(known == null ? List.of() : known.getReads());
  }
}
