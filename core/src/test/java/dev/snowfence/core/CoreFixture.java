package dev.snowfence.core;

import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.windows.AccountTotals;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;

/** The core and its totals in memory, with what they have published. */
public final class CoreFixture implements Publisher {
  public static final String ACCOUNT = "acme";
  public static final String WAREHOUSE = "ETL";

  public final List<Alert> alerts = new ArrayList<>();
  public final List<Command> commands = new ArrayList<>();
  public Settings settings = Settings.newBuilder().build();
  public int published;

  private final StateTables tables;
  private final Map<Topic<?>, Map<String, Object>> topics = new HashMap<>();
  private UsageEngine core;

  public CoreFixture() {
    this(new InMemoryStateTables());
  }

  private CoreFixture(StateTables tables) {
    this.tables = tables;
    restart();
  }

  /** Its state is bytes, as in the topology, so no object outlives a restart. */
  public static CoreFixture encoded() {
    return encoded(new InMemoryByteStore());
  }

  public static CoreFixture encoded(InMemoryByteStore store) {
    return new CoreFixture(new EncodedTables(store, ""));
  }

  /** Keeps the stored state, and nothing else. */
  public void restart() {
    core = new UsageEngine(tables, this, new AccountTotals(tables, this)::apply);
  }

  public static Origin origin(Writer writer, Instant at, boolean live) {
    return new Origin(writer, writer + "-" + at, 0, at, live, false);
  }

  public static UsageEvent event(Origin origin, Object fact) {
    return new UsageEvent(ACCOUNT, WAREHOUSE, origin, fact);
  }

  public void accept(UsageEvent event) {
    core.accept(event);
  }

  /** Ends a poll that has read these sources from the start of time, as far as they reach. */
  public void end(Origin origin, Source... sources) {
    Instant now = origin.getObservedAt();
    List<SourceRead> reads =
        Arrays.stream(sources)
            .map(
                source ->
                    new SourceRead(source, TestRows.START, now.minus(SourceTimings.delay(source))))
            .toList();
    accept(new UsageEvent(ACCOUNT, "", origin, new PollEnd(reads, List.of(), settings)));
  }

  /** One poll of query history. */
  public void poll(Writer writer, Instant at, Object... facts) {
    send(origin(writer, at, false), Source.QUERY_HISTORY, facts);
  }

  /** One call of the live function. */
  public void live(Instant at, Object... facts) {
    send(origin(Writer.POLLER, at, true), Source.LIVE_QUERIES, facts);
  }

  public void send(Origin origin, Source source, Object... facts) {
    Arrays.stream(facts).forEach(fact -> accept(event(origin, fact)));
    end(origin, source);
  }

  /** A compacted topic as a consumer ends up seeing it. */
  @SuppressWarnings("unchecked")
  public <V extends SpecificRecord> Map<String, V> latest(Topic<V> topic) {
    return (Map<String, V>) (Map<?, ?>) topics.computeIfAbsent(topic, unused -> new TreeMap<>());
  }

  public List<Incident> incidents() {
    return latest(Topics.INCIDENTS).values().stream()
        .sorted(Comparator.comparing(Incident::getStartedAt))
        .toList();
  }

  @Override
  public <V extends SpecificRecord> void publish(Topic<V> topic, String key, V value) {
    published++;
    latest(topic).compute(key, (unused, old) -> value);
    if (value instanceof Alert alert) {
      alerts.add(alert);
    } else if (value instanceof Command command) {
      commands.add(command);
    }
  }
}
