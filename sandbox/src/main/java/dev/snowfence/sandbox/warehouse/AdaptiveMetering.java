package dev.snowfence.sandbox.warehouse;

import dev.snowfence.sandbox.views.DelayedRows;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/** Keeps an adaptive query's hourly rows in QUERY_METERING_HISTORY, which grow while it runs. */
public final class AdaptiveMetering {
  private static final Duration UPDATE = Duration.ofMinutes(10);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final SimulatedView VIEW = SimulatedView.QUERY_METERING_HISTORY;

  private final EventQueue timeline;
  private final DelayedRows usage;
  private final SimulatedQuery query;
  private final long warehouseId;
  private final CreditAccrual compute = new CreditAccrual();

  public AdaptiveMetering(
      EventQueue timeline, DelayedRows usage, SimulatedQuery query, SimulatedWarehouse warehouse) {
    this.timeline = timeline;
    this.usage = usage;
    this.query = query;
    this.warehouseId = warehouse.id();
    compute.setRate(query.start(), warehouse.hourlyRate());
  }

  public void follow() {
    query.whenEnded(ended -> publish());
    timeline.after(UPDATE, this::update);
  }

  private void update() {
    if (query.end().isEmpty()) {
      publish();
      timeline.after(UPDATE, this::update);
    }
  }

  private void publish() {
    Instant now = timeline.now();
    Instant first = query.start().truncatedTo(ChronoUnit.HOURS);
    for (Instant hour = first; hour.isBefore(now); hour = hour.plus(HOUR)) {
      long used = compute.between(hour, Collections.min(List.of(hour.plus(HOUR), now)));
      long services = query.end().isPresent() && hour.equals(first) ? query.cloudServices() : 0;
      SimulatedRow row =
          query
              .end()
              .map(
                  end ->
                      query.row().set("QUERY_START_TIME", query.start()).set("QUERY_END_TIME", end))
              .orElseGet(SimulatedRow::new)
              .set("QUERY_ID", query.id())
              .set("WAREHOUSE_ID", warehouseId)
              .set("QUERY_METERING_HOUR", hour)
              .set("CREDITS_USED_COMPUTE", CreditAccrual.credits(used))
              .set("CREDITS_USED_CLOUD_SERVICES", CreditAccrual.credits(services))
              .set("CREDITS_USED", CreditAccrual.credits(used + services));
      usage.revise(VIEW, now.plus(VIEW.delay()), () -> row);
    }
  }
}
