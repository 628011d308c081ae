package dev.snowfence.service.metrics;

import java.util.List;

/** Reads some figures, again and again on one thread. It may be asked again after a fault. */
public interface MetricsProbe extends AutoCloseable {
  List<StoredMetric.Sample> read();

  @Override
  default void close() {}
}
