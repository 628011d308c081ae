package dev.snowfence.service.metrics;

import dev.snowfence.reporting.sink.SinkProgress;
import java.util.List;

/** How far the database is behind the topics. */
public record SinkLag(SinkProgress sink) implements MetricsProbe {
  @Override
  public List<StoredMetric.Sample> read() {
    return List.of(StoredMetric.LAG_RECORDS.of((double) sink.lag(), "consumer", "sink"));
  }

  @Override
  public void close() {
    sink.close();
  }
}
