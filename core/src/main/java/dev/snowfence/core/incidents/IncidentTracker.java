package dev.snowfence.core.incidents;

import dev.snowfence.core.allowances.ExpectedWork;
import dev.snowfence.core.detection.Anomaly;
import dev.snowfence.core.detection.Detector;
import dev.snowfence.core.detection.Proof;
import dev.snowfence.core.detection.ProofRule;
import dev.snowfence.core.detection.WastefulQueries;
import dev.snowfence.core.evidence.EvidenceStore;
import dev.snowfence.core.evidence.WarehouseEvidence;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistory;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.policy.ActionPolicy;
import dev.snowfence.core.policy.CommandOutcomes;
import dev.snowfence.core.policy.IncidentContext;
import dev.snowfence.core.policy.LiveWarehouseView;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Severity;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** At a poll's end, walks a warehouse's changed hours in time order and follows its incidents. */
public final class IncidentTracker {
  /** A changed hour is in the baseline of this many later ones. */
  private static final int REACH = SeriesTimeline.DAYS * EpochHours.A_DAY;

  private final IncidentStore store;

  /** By warehouse, as of its last command. An outcome comes with none. */
  private final StateTable<Settings> commandedUnder;

  private final SpendHistory history;
  private final EvidenceStore evidenceStore;
  private final CommandOutcomes outcomes;
  private final Publisher publisher;
  private final AnomalyListener anomalyListener;

  /** A poll that has ended, with all that its account's sources have covered so far. */
  public record Poll(
      Origin origin, Settings settings, SourceCoverage coverage, List<Expectation> expectations) {
    public boolean isRoutine() {
      return origin.getWriter() == Writer.POLLER;
    }

    Poll in(ScopeKey scope) {
      return new Poll(origin, settings, coverage.of(scope), expectations);
    }

    Instant now() {
      return origin.getObservedAt();
    }
  }

  public IncidentTracker(
      StateTables tables,
      SpendHistory history,
      EvidenceStore evidenceStore,
      CommandOutcomes outcomes,
      Publisher publisher,
      AnomalyListener anomalyListener) {
    store = new IncidentStore(tables, publisher);
    commandedUnder = tables.open("commanded", Settings.class);
    this.history = history;
    this.evidenceStore = evidenceStore;
    this.outcomes = outcomes;
    this.publisher = publisher;
    this.anomalyListener = anomalyListener;
  }

  /** The warehouses to follow even if a poll brings nothing for them. */
  public List<String> watched(String account) {
    return store.watched(account);
  }

  public HourScan follow(ScopeKey warehouse, List<Long> changed, Poll poll) {
    return new HourScan(
        warehouse, poll.isRoutine() ? changed : withLaterHours(changed, poll), poll.in(warehouse));
  }

  /** Alerts on an outcome at once: a command waits only minutes, and the poller may be down. */
  public void follow(
      ScopeKey warehouse, Origin origin, ActionRecord outcome, SourceCoverage coverage) {
    Settings settings = commandedUnder.get(warehouse.key());
    if (settings != null && outcome.getOutcome() != Outcome.STARTED) {
      new HourScan(warehouse, List.of(), new Poll(origin, settings, coverage, List.of())).end();
    }
  }

  /** A walk through one warehouse's hours. It stores and publishes nothing until it ends. */
  public final class HourScan {
    private final Poll poll;
    private final long present;
    private final Iterator<Long> hours;
    private final IncidentStore.WarehouseIncidentSet stored;
    private final SpendHistoryReader spending;
    private final IncidentRecordBuilder builder;
    private final WarehouseIncidents incidents;
    private final ExpectedWork expected;
    private final Detector detector;

    private HourScan(ScopeKey warehouse, List<Long> hours, Poll poll) {
      this.poll = poll;
      present = EpochHours.of(poll.now());
      // A row dated in the future is judged by no rule, and is in no baseline.
      this.hours = hours.stream().filter(hour -> hour <= present).iterator();
      long first = hours.isEmpty() ? present : hours.get(0);
      long last = hours.isEmpty() ? present : hours.get(hours.size() - 1);
      stored = store.open(warehouse, first - REACH);
      List<TrackedIncident> known = stored.incidents();
      if (!poll.isRoutine() && !hours.isEmpty()) {
        // History is judged afresh, so the order of imports leaves no trace. What was alerted
        // stays.
        known.removeIf(
            old -> old.lastAlert == null && old.startHour() >= first && old.startHour() <= last);
      }
      spending = history.of(warehouse);
      WarehouseEvidence evidence = evidenceStore.of(warehouse);
      builder = new IncidentRecordBuilder(spending, evidence, poll.settings, poll.coverage);
      incidents =
          new WarehouseIncidents(known, builder, new ResolutionRules(spending, poll.coverage));
      expected = new ExpectedWork(poll.expectations, spending, poll.coverage);
      detector =
          new Detector(
              spending,
              poll.coverage,
              expected,
              poll.settings,
              hour -> seesRunningWork(evidence, hour, poll));
    }

    /** Judges the next hour. False if none was left. */
    public boolean advance() {
      if (!hours.hasNext()) {
        return false;
      }
      judge(hours.next());
      return true;
    }

    public void end() {
      boolean live = poll.isRoutine() || poll.origin.getWriter() == Writer.ACTUATOR;
      if (live && !incidents.all().isEmpty()) {
        incidents.follow(new ActiveActions(outcomes.on(spending.warehouse()), poll.now()));
      }
      incidents.describe(poll.now());
      incidents.resolveExpected(expected, poll.now());
      if (poll.isRoutine()) {
        incidents.all().forEach(each -> respond(each, builder, expected, poll));
        // Only after that, so that an incident first seen when it is over is still alerted.
        incidents.resolve(poll.now());
      }
      if (live) {
        incidents.all().forEach(each -> alertIfDue(each, false, poll));
      }
      stored.replaceWith(incidents.all());
    }

    private void judge(long hour) {
      Instant now = poll.isRoutine() || hour == present ? poll.now() : EpochHours.start(hour + 1);
      incidents.revise(spending, hour);
      for (Anomaly anomaly : detector.judge(hour, series -> incidents.notBefore(series, hour))) {
        long due = poll.isRoutine() ? spending.at(anomaly.measured(), hour).getPolledDueMs() : 0;
        incidents
            .assign(anomaly, now)
            .ifPresent(
                assigned -> {
                  assigned.polledDue = Math.max(assigned.polledDue, due);
                  expected.exceededBy(anomaly.spend()).ifPresent(assigned::notePassedLimit);
                  anomalyListener.assigned(assigned.incident.getId(), anomaly, now);
                });
      }
      if (!poll.isRoutine()) {
        incidents.resolve(now);
      }
    }
  }

  private void respond(
      TrackedIncident subject, IncidentRecordBuilder builder, ExpectedWork expected, Poll poll) {
    ScopeKey warehouse = builder.spending().warehouse();
    long allowance = 2 * poll.settings.getViewIntervalMs();
    // An action in force keeps an expected incident open.
    if (!subject.isOpen()
        || expected
            .resolving(subject.spend(), subject.excess(), EpochHours.of(poll.now()))
            .isPresent()
        || poll.now().toEpochMilli() > subject.polledDue + allowance) {
      return;
    }
    Optional<String> advice = BilledServices.advice(subject, warehouse);
    if (advice.isPresent()) {
      subject.incident = Incident.newBuilder(subject.incident).setNextAction(advice.get()).build();
      alertIfDue(subject, true, poll);
      return;
    }
    ProofRule rule =
        new ProofRule(
            builder.spending(),
            poll.coverage,
            expected,
            subject.spend(),
            subject.incident,
            builder.threshold(subject));
    Proof proof = rule.proof();
    ActionPolicy.Decision decision =
        ActionPolicy.decide(
            new IncidentContext(
                subject.stored(),
                proof,
                new WastefulQueries(rule, proof),
                expected.mayRunHere(EpochHours.of(poll.now())),
                outcomes.of(warehouse, subject.incident.getId()),
                new LiveWarehouseView(builder.samples(), poll.coverage),
                poll.settings,
                poll.now()));
    subject.step = decision.step();
    subject.incident =
        Incident.newBuilder(subject.incident).setNextAction(decision.nextAction()).build();
    if (decision.setback() != null) {
      subject.incident =
          Incident.newBuilder(subject.incident)
              .setSetback(decision.setback())
              .setSeverity(Severity.CRITICAL)
              .build();
    }
    alertIfDue(subject, true, poll);
    Command command = decision.command();
    if (command != null) {
      commandedUnder.put(warehouse.key(), poll.settings);
      publisher.publish(
          Topics.COMMANDS, command.getId(), ExpectedWork.inSpiteOf(poll.expectations, command));
    }
  }

  private void alertIfDue(TrackedIncident subject, boolean fresh, Poll poll) {
    IncidentAlerts.alertIfDue(subject, fresh, poll.now())
        .ifPresent(alert -> publisher.publish(Topics.ALERTS, alert.getSubjectId(), alert));
  }

  private static List<Long> withLaterHours(List<Long> changed, Poll poll) {
    if (changed.isEmpty()) {
      return changed;
    }
    long lastChanged = changed.get(changed.size() - 1);
    long lastKnown = Math.max(lastChanged, EpochHours.of(poll.coverage.end() - 1));
    return LongStream.rangeClosed(changed.get(0), Math.min(lastKnown, lastChanged + REACH))
        .boxed()
        .toList();
  }

  /** The views list a query only once it has ended, so until then its hours look idle. */
  private static boolean seesRunningWork(WarehouseEvidence evidence, long hour, Poll poll) {
    if (poll.coverage.has(Source.SHOW_WAREHOUSES, hour)) {
      return evidence.wasSeenBilling(hour);
    }
    return poll.isRoutine()
        ? poll.coverage.has(Source.LIVE_QUERIES, hour)
        : poll.coverage.hasQueries(hour);
  }
}
