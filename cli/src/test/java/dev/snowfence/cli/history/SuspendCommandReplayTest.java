package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.START;
import static dev.snowfence.cli.history.RunawayEvents.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SuspendCommandReplayTest extends DeploymentFixture {
  private static List<UsageEvent> idleAt(int seconds, int resumedAt) {
    Instant now = START.plusSeconds(seconds);
    Origin origin = new Origin(Writer.POLLER, "poll-" + seconds, 0, now, true, false);
    WarehouseRow idle =
        WarehouseRow.newBuilder()
            .setState("STARTED")
            .setStartedClusters(1)
            .setAutoSuspendSeconds(600L)
            .setResumedAt(START.plusSeconds(resumedAt))
            .build();
    PollEnd end =
        new PollEnd(
            List.of(new SourceRead(Source.SHOW_WAREHOUSES, START, now)),
            List.of(),
            Settings.newBuilder().setSuspendIdle(List.of("ETL")).build());
    return List.of(event("ETL", origin, idle), event("", origin, end));
  }

  @Test
  void aReplayRepeatsNoCommandAndTheAuditDerivesEach() throws Exception {
    service.start();
    service.send(RunawayEvents.history("ETL"));
    service.send(idleAt(15, 0));
    service.settle(idleAt(60, 0));
    service.stop();
    service.terminal.succeed("replay");
    service.start();
    service.send(idleAt(915, 900));
    service.settle(idleAt(960, 900));

    List<SuspendCommand> commands =
        service.read(Topics.SUSPEND_COMMANDS).stream().map(entry -> entry.value()).toList();
    assertThat(commands)
        .extracting(SuspendCommand::getIssuedAt)
        .containsExactly(START.plusSeconds(60), START.plusSeconds(960));
    assertThat(service.terminal.succeed("audit"))
        .containsPattern("suspend-commands +1 +0")
        .contains("1 compared, 0 differing", "The audit agrees");
  }
}
