package dev.snowfence.topics;

import com.google.common.collect.Range;
import dev.snowfence.columns.BatchReader;
import dev.snowfence.columns.QueryFact;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.ExpiredHourPart;
import dev.snowfence.events.Expiry;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Lesson;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryBatch;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Settings;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.TransferRow;
import dev.snowfence.events.Tuning;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.WarehouseRow;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * The one way in from the usage topic, so that the topology, an audit and a backtest refuse the
 * same records. Its limits lie outside all that Snowfence writes, and inside all that the core can
 * bear.
 */
public final class UsageValidator {
  /** A row is stored and published with others, and the whole must fit in a Kafka record. */
  public static final int MOST_ROW_BYTES = 128 * 1024;

  private static final int MOST_BYTES = 512 * 1024;
  private static final int LABEL_FIELDS = Labels.getClassSchema().getFields().size();
  private static final Range<Long> LABEL_LENGTHS = Range.closed(0L, (long) MOST_ROW_BYTES);
  private static final int MOST_DIGITS = 100;
  private static final Duration LONGEST_ANNOUNCEMENT = Duration.ofDays(366);
  private static final Duration CLOCK_MARGIN = Duration.ofDays(2);
  private static final Instant EARLIEST = Instant.parse("2000-01-01T00:00:00Z");
  private static final Range<Instant> TIMES =
      Range.closed(EARLIEST, Instant.parse("2200-01-01T00:00:00Z"));
  private static final Range<Long> QUERY_MILLIS = Range.closed(0L, Duration.ofDays(8).toMillis());
  private static final Range<Long> INTERVALS = Range.closed(0L, Duration.ofDays(36_500).toMillis());
  private static final Range<Long> AMOUNTS = Range.closed(0L, 1_000_000 * Credits.ONE);
  private static final Range<Long> RATES = Range.closed(0L, 10_000 * Credits.ONE);
  private static final Range<Long> FLOORS = Range.closed(0L, 1_000_000_000 * Credits.ONE);
  private static final Range<Long> BYTES = Range.closed(0L, 1L << 60);
  private static final Range<Long> CENTS = Range.closed(-(1L << 53), 1L << 53);
  private static final Range<Integer> CLUSTERS = Range.closed(0, 1_000);
  private static final Range<Double> SENSITIVITIES = Range.open(0.0, Double.POSITIVE_INFINITY);

  private UsageValidator() {}

  /**
   * Returns the record's events, which are several only in a batch of rows. Throws {@link
   * SerializationException} with the reason, which quotes none of the record's text.
   */
  public static List<UsageEvent> admit(byte @Nullable [] value) {
    if (value == null) {
      throw new SerializationException("It has no value");
    }
    check("size in bytes", value.length, Range.closed(0, MOST_BYTES));
    UsageEvent event = Topics.USAGE.serde().decode(value);
    if (!(event.getFact() instanceof QueryBatch batch)) {
      return List.of(withSortedExtra(admit(event, value.length)));
    }
    List<UsageEvent> events = new ArrayList<>();
    for (QueryFact fact : BatchReader.read(batch)) {
      checkLength(fact.labels());
      events.add(
          admit(
              new UsageEvent(event.getAccount(), event.getWarehouse(), fact.origin(), fact.row()),
              value.length));
    }
    return events;
  }

  /** Whether {@link #admit} would take the event, if it is not too long. */
  public static boolean canBeTrue(UsageEvent event) {
    try {
      check(event, 0);
      return true;
    } catch (SerializationException e) {
      return false;
    }
  }

  private static UsageEvent admit(UsageEvent event, int bytes) {
    check(event, bytes);
    return StoredLabels.updated(event);
  }

  /**
   * As a batch gives them. A tie between a row's versions goes by their text, which shows that
   * order.
   */
  private static UsageEvent withSortedExtra(UsageEvent event) {
    QueryFact fact = QueryFact.of(event.getOrigin(), event.getFact());
    if (fact != null) {
      fact.labels().put("extra", new TreeMap<>(fact.labels().getExtra()));
    }
    return event;
  }

  /** A batch stores a text once, so its size says nothing of how long a row's labels are. */
  private static void checkLength(Labels labels) {
    long length = 0;
    for (int field = 0; field < LABEL_FIELDS; field++) {
      length += labels.get(field) instanceof String text ? text.length() : 0;
    }
    for (Map.Entry<String, String> extra : labels.getExtra().entrySet()) {
      length += extra.getKey().length() + extra.getValue().length();
    }
    check("labels' length", length, LABEL_LENGTHS);
  }

  private static void check(UsageEvent event, int bytes) {
    Instant observed = event.getOrigin().getObservedAt();
    check("observed_at", observed, TIMES);
    Object fact = event.getFact();
    if (fact instanceof PollEnd end) {
      checkEnd(end);
    } else if (fact instanceof ActionRecord action) {
      check("at", action.getAt(), TIMES);
    } else {
      check("size in bytes", bytes, Range.closed(0, MOST_ROW_BYTES));
      checkRow(fact, Range.closed(EARLIEST, observed.plus(CLOCK_MARGIN)));
    }
  }

  private static void checkRow(Object fact, Range<Instant> past) {
    if (fact instanceof QueryRow row) {
      checkSpan(row.getStartedAt(), row.getEndedAt(), past);
      check("execution_ms", row.getExecutionMs(), QUERY_MILLIS);
      check("nanocredits_per_hour", row.getNanocreditsPerHour(), RATES);
      check("cloud_nanocredits", row.getCloudNanocredits(), AMOUNTS);
    } else if (fact instanceof AttributionRow row) {
      checkSpan(row.getStartedAt(), row.getEndedAt(), past);
      check("nanocredits", row.getNanocredits(), AMOUNTS);
      check("acceleration_nanocredits", row.getAccelerationNanocredits(), AMOUNTS);
    } else if (fact instanceof QueryMeterRow row) {
      check("hour", row.getHour(), past);
      check("nanocredits", row.getNanocredits(), AMOUNTS);
    } else if (fact instanceof AiUsageRow row) {
      check("hour", row.getHour(), past);
      check("nanocredits", row.getNanocredits(), AMOUNTS);
    } else if (fact instanceof MeterRow row) {
      check("hour", row.getHour(), past);
      check("compute_nanocredits", row.getComputeNanocredits(), AMOUNTS);
      check("cloud_nanocredits", row.getCloudNanocredits(), AMOUNTS);
    } else if (fact instanceof ServiceHourRow row) {
      check("hour", row.getHour(), past);
      check("compute_nanocredits", row.getComputeNanocredits(), AMOUNTS);
      check("cloud_nanocredits", row.getCloudNanocredits(), AMOUNTS);
    } else if (fact instanceof Expiry expiry) {
      check("horizon", expiry.getHorizon().atStartOfDay(ZoneOffset.UTC).toInstant(), past);
    } else if (fact instanceof ExpiredHourPart part) {
      check("hour", part.getHour(), past);
    } else if (fact instanceof TaskRunRow row) {
      check("completed_at", row.getCompletedAt(), past);
    } else if (fact instanceof WarehouseRow row) {
      check("nanocredits_per_hour", row.getNanocreditsPerHour(), RATES);
      check("started_clusters", row.getStartedClusters(), CLUSTERS);
    } else if (fact instanceof WarehouseEventRow row) {
      check("at", row.getAt(), past);
    } else if (fact instanceof BalanceRow row) {
      check("balance_cents", row.getBalanceCents(), CENTS);
      check("on_demand_cents", row.getOnDemandCents(), CENTS);
    } else if (fact instanceof ContractItemRow row) {
      check("cents", row.getCents(), CENTS);
    } else if (fact instanceof Expectation expectation) {
      checkExpectation(expectation);
    } else if (fact instanceof RateRow row) {
      checkPrice(row.getPerCredit());
    } else if (fact instanceof StorageRow row) {
      check("table_bytes", row.getTableBytes(), BYTES);
      check("stage_bytes", row.getStageBytes(), BYTES);
    } else if (fact instanceof DatabaseStorageRow row) {
      check("table_bytes", row.getTableBytes(), BYTES);
    } else if (fact instanceof TableSizeRow row) {
      check("table_bytes", row.getTableBytes(), BYTES);
    } else if (fact instanceof TransferRow row) {
      check("started_at", row.getStartedAt(), past);
      check("sent_bytes", row.getSentBytes(), BYTES);
    } else if (fact instanceof InvoiceRow row) {
      checkPrice(row.getQuantity());
      checkPrice(row.getAmount());
      check("quantity", Double.valueOf(row.getQuantity()), Range.closed(-4e9, 4e9));
    }
  }

  private static void checkExpectation(Expectation expectation) {
    Instant from = expectation.getFrom();
    check("from", from, TIMES);
    check("until", expectation.getUntil(), TIMES);
    check("asked_at", expectation.getAskedAt(), TIMES);
    check("limit_nanocredits", expectation.getLimitNanocredits(), AMOUNTS);
    Lesson lesson = expectation.getLesson();
    if (lesson != null) {
      check("lesson.seen_until", lesson.getSeenUntil(), TIMES);
      check("lesson.daily_nanocredits", lesson.getDailyNanocredits(), AMOUNTS);
    } else {
      Instant until = Objects.requireNonNullElse(expectation.getUntil(), Instant.MAX);
      check("until", until, Range.atMost(from.plus(LONGEST_ANNOUNCEMENT)));
    }
  }

  private static void checkSpan(Instant start, Instant end, Range<Instant> past) {
    check("started_at", start, past);
    check("ended_at", end, past);
    check("duration in ms", end.toEpochMilli() - start.toEpochMilli(), QUERY_MILLIS);
  }

  private static void checkEnd(PollEnd end) {
    for (SourceRead read : end.getReads()) {
      check("reads.from", read.getFrom(), Range.closed(Instant.EPOCH, TIMES.upperEndpoint()));
      check("reads.to", read.getTo(), TIMES);
    }
    Settings settings = end.getSettings();
    check("sensitivity", settings.getSensitivity(), SENSITIVITIES);
    check("floor_nanocredits", settings.getFloorNanocredits(), FLOORS);
    check("view_interval_ms", settings.getViewIntervalMs(), INTERVALS);
    for (Tuning tuning : settings.getTunings()) {
      check("tunings.sensitivity", tuning.getSensitivity(), SENSITIVITIES);
      check("tunings.floor_nanocredits", tuning.getFloorNanocredits(), FLOORS);
    }
    settings.getPrices().forEach(price -> checkPrice(price.getPerCredit()));
  }

  private static void checkPrice(String price) {
    check("price's length", price.length(), Range.closed(0, MOST_DIGITS));
    try {
      check(
          "price's scale", new BigDecimal(price).scale(), Range.closed(-MOST_DIGITS, MOST_DIGITS));
    } catch (NumberFormatException e) {
      throw new SerializationException("Its price is not a number", e);
    }
  }

  private static <T extends Comparable<T>> void check(
      String field, @Nullable T value, Range<T> allowed) {
    if (value != null && !allowed.contains(value)) {
      throw new SerializationException("Its %s is %s, outside %s".formatted(field, value, allowed));
    }
  }
}
