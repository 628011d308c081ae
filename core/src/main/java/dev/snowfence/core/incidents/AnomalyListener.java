package dev.snowfence.core.incidents;

import dev.snowfence.core.detection.Anomaly;
import java.time.Instant;

/** Sees the judgements behind incidents, which are neither stored nor published. */
@FunctionalInterface
public interface AnomalyListener {
  AnomalyListener NONE = (incidentId, anomaly, at) -> {};

  void assigned(String incidentId, Anomaly anomaly, Instant at);
}
