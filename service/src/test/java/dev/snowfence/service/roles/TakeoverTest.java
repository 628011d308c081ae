package dev.snowfence.service.roles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.connectors.poller.Poller;
import dev.snowfence.connectors.poller.PollerSettings;
import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Settings;
import dev.snowfence.kafka.FencedException;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Restarts and rivals of the poller, on a real broker. */
@ExtendWith(SharedBroker.class)
class TakeoverTest {
  private volatile Instant now = Instant.parse("2026-06-29T00:00:00Z");
  private final Sandbox sandbox = Sandbox.start(() -> now);
  private KafkaCluster cluster;
  private Identity reader;

  @BeforeEach
  void anAccount(KafkaCluster cluster) {
    this.cluster = cluster;
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    reader = sandbox.createReader();
  }

  @AfterEach
  void closeSandbox() {
    sandbox.close();
  }

  private SnowflakeLogin signIn(Identity who, String warehouse) {
    Credential token = Credential.accessToken(Secret.of(who.accessToken()));
    return new SnowflakeLogin(sandbox.jdbcUrl(), who.user(), token, null, warehouse, Map.of());
  }

  private Poller poller() {
    SnowflakeLogin signIn = signIn(reader, Sandbox.POLLING_WAREHOUSE);
    return new Poller(
        new PollerSettings(
            "acme",
            signIn,
            10,
            false,
            true,
            PollerSettings.DEFAULT_PAGE_SIZE,
            Settings.newBuilder().build(),
            Optional.empty(),
            List.of()),
        new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST),
        cluster,
        () -> now);
  }

  /** One an hour, from ten days ago until an hour from now. */
  private List<String> hourlyQueries() {
    return IntStream.range(-240, 1)
        .mapToObj(hour -> now.plus(Duration.ofHours(hour)))
        .map(start -> sandbox.submit(start, SubmittedStatement.on("ETL", Duration.ofMinutes(1))))
        .toList();
  }

  private void pollAll(Poller poller) {
    while (!poller.nextDue().isAfter(now)) {
      poller.pollDue();
    }
  }

  private <V extends SpecificRecord> List<V> read(Topic<V> topic) {
    try (TopicReader<V> records = cluster.reader(topic)) {
      return records.readAvailable().stream().map(TopicReader.Entry::value).toList();
    }
  }

  private List<String> publishedQueries() {
    return read(Topics.USAGE).stream()
        .filter(event -> event.getWarehouse().equals("ETL") && event.getFact() instanceof QueryRow)
        .map(event -> ((QueryRow) event.getFact()).getQueryId())
        .toList();
  }

  @Test
  void aPollerRestartedDuringAndAfterItsBackfillSendsEachQueryOnce() {
    List<String> queries = hourlyQueries();
    try (Poller poller = poller()) {
      poller.pollDue();
    }
    try (Poller poller = poller()) {
      pollAll(poller);
    }
    now = now.plusSeconds(3600);
    try (Poller poller = poller()) {
      pollAll(poller);
    }

    assertThat(publishedQueries()).isEqualTo(queries);
  }

  @Test
  void aSecondPollerTakesOverAndTheFirstDoesNotFightBack() {
    List<String> queries = hourlyQueries();
    try (Poller first = poller();
        Poller second = poller()) {
      first.pollDue();
      second.pollDue();

      assertThatThrownBy(first::pollDue)
          .hasMessageContaining("Another poller has taken over account 'acme'");
      assertThatThrownBy(first::pollDue).isInstanceOf(FencedException.class);

      now = now.plusSeconds(3600);
      pollAll(second);
    }

    assertThat(publishedQueries()).isEqualTo(queries);
  }
}
