package dev.snowfence.core.allowances;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.Series;

/**
 * The spend of an anomaly or an incident.
 *
 * @param measured the series that showed it, which is not always the culprit
 * @param first its first hour
 * @param last its last hour
 */
public record JudgedSpend(
    IncidentKind kind, Series culprit, Series measured, long first, long last) {
  /** The same hours of a part of it. */
  public JudgedSpend of(Series part) {
    return new JudgedSpend(kind, SeriesCatalogue.workloadOf(part), part, first, last);
  }
}
