package dev.snowfence.core.suspension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.InMemoryByteStore;
import dev.snowfence.core.UsageEngine;
import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SuspendCommandsTest implements Publisher {
  private static final Instant START = Instant.parse("2026-03-20T12:00:00Z");

  private final UsageEngine engine =
      new UsageEngine(new EncodedTables(new InMemoryByteStore(), ""), this, change -> {});
  private final List<Long> commandedAt = new ArrayList<>();
  private List<String> optedIn = List.of("ETL");

  @Override
  public <V extends SpecificRecord> void publish(Topic<V> topic, String key, V value) {
    if (value instanceof SuspendCommand command) {
      commandedAt.add(Duration.between(START, command.getIssuedAt()).toSeconds());
    }
  }

  @BeforeEach
  void anHourlyJobThatGainsMostByTheShortestWait() {
    Origin origin = new Origin(Writer.POLLER, "views", 0, START, false, false);
    for (int hour = 1; hour <= 10; hour++) {
      Instant start = START.minus(Duration.ofHours(hour));
      QueryRow row =
          QueryRow.newBuilder()
              .setQueryId("q" + hour)
              .setLabels(Labels.newBuilder().build())
              .setNotes(RunNotes.newBuilder().build())
              .setStatus(QueryStatus.SUCCEEDED)
              .setStartedAt(start)
              .setEndedAt(start.plusSeconds(120))
              .setExecutionMs(120_000L)
              .setSize("X-Small")
              .build();
      engine.accept(new UsageEvent("acme", "ETL", origin, row));
    }
  }

  private void seenIdleAt(int... seconds) {
    for (int second : seconds) {
      Instant now = START.plusSeconds(second);
      Origin origin = new Origin(Writer.POLLER, "live" + second, 0, now, true, false);
      WarehouseRow idle =
          WarehouseRow.newBuilder()
              .setState("STARTED")
              .setStartedClusters(1)
              .setAutoSuspendSeconds(600L)
              .setResumedAt(START)
              .build();
      PollEnd end =
          new PollEnd(
              List.of(new SourceRead(Source.SHOW_WAREHOUSES, now, now)),
              List.of(),
              Settings.newBuilder().setSuspendIdle(optedIn).build());
      engine.accept(new UsageEvent("acme", "ETL", origin, idle));
      engine.accept(new UsageEvent("acme", "", origin, end));
    }
  }

  @Test
  void theWaitStartsAgainAfterThePollerHasBeenAway() {
    seenIdleAt(120, 720, 735);

    assertThat(commandedAt).containsExactly(735L);
  }

  @Test
  void aWarehouseThatHasOptedOutKeepsItsPlanAndGetsNoCommand() {
    seenIdleAt(120);
    optedIn = List.of();
    seenIdleAt(135, 150, 165, 180, 195);
    assertThat(commandedAt).isEmpty();

    optedIn = List.of("ETL");
    seenIdleAt(210, 225);
    assertThat(commandedAt).containsExactly(225L);
  }
}
