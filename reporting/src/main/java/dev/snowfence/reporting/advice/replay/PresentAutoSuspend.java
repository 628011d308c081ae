package dev.snowfence.reporting.advice.replay;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.MOST_MISS;
import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.NEVER;
import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.SHORT_SECONDS;
import static java.util.Objects.requireNonNullElse;

import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.ShownSettings;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.util.Optional;

/**
 * A warehouse's present auto-suspend.
 *
 * @param ratePercent its true price, as a percentage of the one that its queries give
 * @param missMs by how much a replay differs from the meter, if the setting is inferred
 */
public record PresentAutoSuspend(long seconds, Basis basis, int ratePercent, long missMs) {
  /** How the setting is known. */
  public enum Basis {
    SHOWN,
    INFERRED,
    /** Nothing tells it, so it is taken to be the shortest that is advised. */
    ASSUMED
  }

  private static final int LEAST_HOURS = 12;

  static PresentAutoSuspend of(
      WarehouseUsage warehouse, Optional<ReplayCalibration> meter, UsagePeriod period) {
    ShownSettings settings = warehouse.settings;
    if (settings != null) {
      long seconds = requireNonNullElse(settings.autoSuspendSeconds(), NEVER);
      return new PresentAutoSuspend(seconds, Basis.SHOWN, 100, 0);
    }
    return meter
        .filter(check -> warehouse.isInUse(period) && check.hoursBilled() >= LEAST_HOURS)
        .flatMap(check -> inferred(warehouse.busy().joined(0), check, period))
        .orElse(new PresentAutoSuspend(SHORT_SECONDS, Basis.ASSUMED, 100, 0));
  }

  private static Optional<PresentAutoSuspend> inferred(
      BusySpans busy, ReplayCalibration check, UsagePeriod period) {
    return Optional.of(AutoSuspendFit.infer(null, busy, check, period).get(0))
        .filter(fit -> fit.missMs() <= MOST_MISS * check.meteredTotal())
        .map(
            fit ->
                new PresentAutoSuspend(
                    fit.seconds(), Basis.INFERRED, fit.ratePercent(), fit.missMs()));
  }
}
