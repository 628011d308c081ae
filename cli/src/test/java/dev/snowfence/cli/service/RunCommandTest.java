package dev.snowfence.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.cli.Terminal;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.broker.SharedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(240)
class RunCommandTest {
  @TempDir Path folder;

  @Test
  @Tag("slow")
  void aServiceShowsWhatItSeesAndStopsCleanly(KafkaCluster cluster) throws Exception {
    try (RunningService running = RunningService.start(cluster, folder)) {
      assertThat(running.settledMetrics())
          .contains(
              "snowfence_account_polled{account=\"prod\"} 1.0",
              "snowfence_pending_deliveries{receiver=\"team\"} 0.0",
              "snowfence_rejected_rows_total{account=\"prod\",source=\"query_history\"} 0.0",
              "snowfence_role_state{account=\"prod\",role=\"poller\",state=\"working\"} 1.0");
      running.service().await("/readyz", text -> text.startsWith("ready"));

      assertThat(running.service().stop()).isZero();
      assertThat(messages(running.service().log())).endsWith("Stopped.");
    }
  }

  @Test
  void aFailureIsLoggedAsJsonToo() throws Exception {
    Path log = folder.resolve("log");

    Process poller = Terminal.in(folder).start(log, "run", "--only", "poller", "--json-logs");

    assertThat(poller.waitFor()).isEqualTo(1);
    assertThat(messages(log)).singleElement().asString().contains("nothing to poll");
  }

  private static List<String> messages(Path log) throws Exception {
    List<String> messages = new ArrayList<>();
    for (String line : Files.readAllLines(log)) {
      messages.add(new ObjectMapper().readTree(line).get("formattedMessage").asText());
    }
    return messages;
  }
}
