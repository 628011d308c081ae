package dev.snowfence.cli.history;

import static dev.snowfence.credits.Credits.ONE;

import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.events.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a poller sends of a nightly model that costs 2 credits, until one night it does not end. */
public final class RunawayEvents {
  static final Instant START = Instant.parse("2026-03-20T02:00:00Z");
  public static final Settings USUAL =
      Settings.newBuilder()
          .setPrices(List.of(new Price(LocalDate.EPOCH, "3.00", "USD", PriceUnit.CREDIT)))
          .build();

  private static final int DAYS = 14;
  private static final long RATE = 16 * ONE;
  private static final RunNotes NOTES = RunNotes.newBuilder().build();

  private RunawayEvents() {}

  public static List<UsageEvent> history(String warehouse) {
    Origin origin = new Origin(Writer.BACKFILL, "backfill-" + warehouse, 0, START, false, false);
    List<UsageEvent> events = new ArrayList<>();
    for (int day = DAYS; day > 0; day--) {
      Instant start = START.minus(Duration.ofDays(day));
      QueryRow row =
          query(warehouse, "night-" + day, QueryStatus.SUCCEEDED, start, start.plusSeconds(450));
      events.add(event(warehouse, origin, row));
      events.add(
          event(
              warehouse,
              origin,
              new AttributionRow(
                  row.getQueryId(),
                  null,
                  orders(warehouse),
                  NOTES,
                  start,
                  row.getEndedAt(),
                  2 * ONE,
                  0L)));
      events.add(event(warehouse, origin, new MeterRow(start, 3 * ONE, 0L, null)));
    }
    events.add(
        end(
            origin,
            USUAL,
            START.minus(Duration.ofDays(DAYS)),
            Source.QUERY_HISTORY,
            Source.WAREHOUSE_METERING_HISTORY));
    return events;
  }

  /** The routine poll that finds the query still running after so many minutes. */
  public static List<UsageEvent> poll(String warehouse, int minutes, Settings settings) {
    return poll(warehouse, minutes, settings, warehouse + "-" + minutes);
  }

  static List<UsageEvent> poll(String warehouse, int minutes, Settings settings, String id) {
    Instant now = START.plus(Duration.ofMinutes(minutes));
    Origin origin = new Origin(Writer.POLLER, id, 0, now, true, false);
    WarehouseRow busy =
        WarehouseRow.newBuilder()
            .setState("STARTED")
            .setSize("X-Large")
            .setNanocreditsPerHour(RATE)
            .setStartedClusters(1)
            .setRunning(1)
            .build();
    return List.of(
        event(warehouse, origin, busy),
        event(warehouse, origin, query(warehouse, "endless", QueryStatus.RUNNING, START, now)),
        end(origin, settings, START, Source.LIVE_QUERIES, Source.SHOW_WAREHOUSES));
  }

  /** Work is followed across warehouses, so each has a model of its own. */
  private static Labels orders(String warehouse) {
    return Labels.newBuilder()
        .setWorkloadKind(WorkloadKind.DBT_NODE)
        .setWorkload("dbt:model." + warehouse.toLowerCase(Locale.ROOT) + ".orders")
        .setWorkloadName("orders")
        .setModel("orders")
        .setTag("nightly")
        .setUser("DBT")
        .build();
  }

  private static QueryRow query(
      String warehouse, String id, QueryStatus status, Instant start, Instant end) {
    return QueryRow.newBuilder()
        .setQueryId(id)
        .setLabels(orders(warehouse))
        .setNotes(NOTES)
        .setStatus(status)
        .setStartedAt(start)
        .setEndedAt(end)
        .setExecutionMs(Duration.between(start, end).toMillis())
        .setSize("X-Large")
        .setNanocreditsPerHour(RATE)
        .build();
  }

  private static UsageEvent end(
      Origin origin, Settings settings, Instant from, Source one, Source other) {
    Instant to = origin.getObservedAt();
    return event(
        "",
        origin,
        new PollEnd(
            List.of(new SourceRead(one, from, to), new SourceRead(other, from, to)),
            List.of(),
            settings));
  }

  static UsageEvent event(String warehouse, Origin origin, Object fact) {
    return new UsageEvent("acme", warehouse, origin, fact);
  }
}
