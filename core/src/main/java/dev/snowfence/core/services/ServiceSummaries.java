package dev.snowfence.core.services;

import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesDayBuilder;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Writer;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.MeterHour;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * Summarises a service's hour as a warehouse's is, so that the same rules judge it. Its total
 * stands for both the meter and all queries, so objects that gain their names add nothing new.
 */
final class ServiceSummaries {
  /** Bounds a summary's size. The others count in the total alone. */
  private static final int DEAREST_OBJECTS = 50;

  private ServiceSummaries() {}

  /** Adds the series to the day. */
  static HourSummary of(
      Writer writer,
      ScopeKey service,
      long hour,
      List<ServiceHourRow> shares,
      SeriesDayBuilder day) {
    long due =
        writer == Writer.POLLER
            ? EpochHours.start(hour + 1).plus(delay(service.title())).toEpochMilli()
            : 0;
    long total = ServiceShares.credits(shares);

    if (total > 0) {
      day.add(SeriesCatalogue.QUERIES, null, HourSummaries.ofService(hour, total, due));
    }
    shares.stream()
        .filter(share -> share.getObject() != null && ServiceShares.credits(share) > 0)
        .sorted(Comparator.comparingLong(share -> -ServiceShares.credits(share)))
        .limit(DEAREST_OBJECTS)
        .forEachOrdered(
            share -> {
              ServiceObject object = ServiceObject.of(share).orElseThrow();
              day.add(
                  object.series(),
                  Labels.newBuilder().setWorkloadName(object.fullName()).build(),
                  HourSummaries.ofService(hour, ServiceShares.credits(share), due));
            });
    MeterRow meter = new MeterRow(EpochHours.start(hour), total, 0L, null);
    return new HourSummary(hour, List.of(), new MeterHour(null, meter, 0L, 0L, due));
  }

  private static Duration delay(String service) {
    ViewDefinition.Timing timing = UsageView.METERING_HISTORY.definition().timing();
    return service.equals(ServiceNames.SNOWPIPE_STREAMING) ? timing.settling() : timing.delay();
  }
}
