package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.connectors.snowflake.SandboxExtension;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.owners.TagLabel;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.kafka.MemoryLog;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A poller on an account with a Large warehouse called ETL. */
abstract class PollerFixture {
  @RegisterExtension final SandboxExtension account = new SandboxExtension();
  final Sandbox sandbox = account.sandbox;
  final MemoryLog log = new MemoryLog();

  final Identity reader;
  int backfillDays = 35;
  int pageSize = PollerSettings.DEFAULT_PAGE_SIZE;
  boolean live;
  boolean accessHistory = true;
  Optional<SnowflakeLogin> billing = Optional.empty();
  List<TagLabel> ownerTags = List.of();
  Duration localClockAhead = Duration.ZERO;
  private Poller poller;

  PollerFixture() {
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    reader = sandbox.createReader();
  }

  /** The next poll is a new poller's, with the settings as they are then. */
  @AfterEach
  void stopPoller() {
    if (poller != null) {
      poller.close();
      poller = null;
    }
  }

  /** Jumps to this time and does all that is due. Returns the ids of the polls that ended. */
  List<String> pollAt(String elapsed) {
    return pollAt(at(elapsed));
  }

  private List<String> pollAt(Instant time) {
    account.moveTo(time);
    if (poller == null) {
      Settings decisions = Settings.newBuilder().build();
      poller =
          new Poller(
              new PollerSettings(
                  "acme",
                  account.signIn(reader),
                  backfillDays,
                  live,
                  accessHistory,
                  pageSize,
                  decisions,
                  billing,
                  ownerTags),
              new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST),
              log,
              () -> account.instant().plus(localClockAhead));
    }
    List<String> ended = new ArrayList<>();
    while (!due().isAfter(account.instant())) {
      ended.addAll(poller.pollDue());
    }
    return ended;
  }

  /** Polls whenever the poller asks to, up to this time. */
  void watchUntil(String elapsed) {
    pollAt(account.instant());
    while (!due().isAfter(at(elapsed))) {
      pollAt(due());
    }
    account.moveTo(at(elapsed));
  }

  /** The views with a history that the reader may read, once granted what init asks for. */
  static List<ViewQuery> ownViews() {
    return ViewQuery.ALL.stream()
        .filter(view -> !view.isSnapshot() && !view.view().definition().access().isOfOrganization())
        .toList();
  }

  /** Those that every round reads. */
  static List<Source> hourlyViews() {
    return ownViews().stream()
        .map(ViewQuery::source)
        .filter(source -> SourceTimings.rest(source).isZero())
        .toList();
  }

  SourceHealth health() {
    return poller.health();
  }

  private Instant due() {
    return poller.nextDue().minus(localClockAhead);
  }

  List<UsageEvent> events() {
    return log.values(Topics.USAGE);
  }

  /** Leaves out the poller's own statements. */
  List<UsageEvent> events(Class<?> type) {
    return events().stream()
        .filter(event -> type.isInstance(event.getFact()))
        .filter(event -> !event.getWarehouse().equals(Sandbox.POLLING_WAREHOUSE))
        .toList();
  }

  <T> List<T> facts(Class<T> type) {
    return events(type).stream().map(event -> type.cast(event.getFact())).toList();
  }

  List<String> queryIds() {
    return facts(QueryRow.class).stream().map(QueryRow::getQueryId).toList();
  }

  PollEnd lastEnd() {
    return Iterables.getLast(facts(PollEnd.class));
  }

  /** A minute of work on ETL, as a view's row. Further columns come as name, value, and so on. */
  static Map<String, Object> row(String id, String end, Object... columns) {
    Map<String, Object> row = new HashMap<>();
    row.put("QUERY_ID", id);
    row.put("WAREHOUSE_ID", 100);
    row.put("WAREHOUSE_NAME", "ETL");
    row.put("START_TIME", at(end).minusSeconds(60));
    row.put("END_TIME", at(end));
    for (int i = 0; i < columns.length; i += 2) {
      row.put((String) columns[i], columns[i + 1]);
    }
    return row;
  }

  void query(String appears, String id, String end, Object... columns) {
    sandbox.put(SimulatedView.QUERY_HISTORY, at(appears), row(id, end, columns));
  }
}
