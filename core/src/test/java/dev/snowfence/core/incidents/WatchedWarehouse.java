package dev.snowfence.core.incidents;

import static dev.snowfence.core.TestRows.at;

import com.google.common.collect.Iterables;
import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.Writer;
import java.time.Instant;

/** A 4X-Large with three quiet weeks behind it. Times are minutes after 10:00 on the next day. */
abstract class WatchedWarehouse {
  static final Labels ANA = TestRows.user("ANA");
  static final long RATE = TestRows.credits(128);

  final CoreFixture pipeline = history();

  private static CoreFixture history() {
    UsualWeeks weeks = new UsualWeeks(21);
    for (int day = 0; day < 21; day++) {
      weeks.add(query("q" + day, ANA, day * 1440 - 21 * 1440, 0.25).build());
    }
    CoreFixture pipeline = weeks.meter(hour -> hour % 24 == 10 ? 2.5 : 0).imported();
    pipeline.settings = Settings.newBuilder().setProofMultiple(1).build();
    return pipeline;
  }

  static Instant minute(double minutes) {
    return at(21, 10 + minutes / 60);
  }

  static QueryRow.Builder query(String id, Labels labels, double from, double minutes) {
    return TestRows.query(id, labels, minute(from), minutes * 8 / 60)
        .setSize("4X-Large")
        .setNanocreditsPerHour(RATE);
  }

  static QueryRow running(String id, Labels labels, double from, double now) {
    return query(id, labels, from, now - from).setStatus(QueryStatus.RUNNING).build();
  }

  void show(double now, int clusters, int running) {
    WarehouseRow row =
        WarehouseRow.newBuilder()
            .setState(clusters == 0 ? "SUSPENDED" : "STARTED")
            .setNanocreditsPerHour(RATE)
            .setStartedClusters(clusters)
            .setRunning(running)
            .build();
    pipeline.send(
        CoreFixture.origin(Writer.POLLER, minute(now), true), Source.SHOW_WAREHOUSES, row);
  }

  /** A step that the actuator takes for the incident's last command. */
  ActionRecord.Builder step(Action action, Outcome outcome, double now) {
    Command command = Iterables.getLast(pipeline.commands);
    return ActionRecord.newBuilder()
        .setCommandId(command.getId())
        .setIncidentId(command.getIncidentId())
        .setAccount(command.getAccount())
        .setWarehouse(command.getWarehouse())
        .setAction(action)
        .setTarget(command.getWarehouse())
        .setAt(minute(now))
        .setActor("ACTUATOR")
        .setOutcome(outcome)
        .setReason("");
  }

  void record(ActionRecord.Builder step) {
    pipeline.accept(
        CoreFixture.event(CoreFixture.origin(Writer.ACTUATOR, step.getAt(), false), step.build()));
  }

  Incident incident() {
    return Iterables.getOnlyElement(pipeline.incidents());
  }

  Alert lastAlert() {
    return Iterables.getLast(pipeline.alerts);
  }
}
