package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.NEVER;
import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.SHORT_SECONDS;

import com.google.common.base.Suppliers;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.core.suspension.EarlySuspension;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.replay.AutoSuspendFit;
import dev.snowfence.reporting.advice.replay.PresentAutoSuspend;
import dev.snowfence.reporting.advice.replay.WarehouseReplay;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.QueryInitiator;
import dev.snowfence.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What Snowfence would save by suspending a warehouse itself, as {@link EarlySuspension} would. */
final class EarlySuspendRule {
  /** Less is not worth an armed actuator, and the plain setting is nearly as good. */
  private static final long FLOOR = 5 * Credits.ONE;

  private static final long TICK_SECONDS = EarlySuspension.TICK_MS / 1000;

  /** The billed time of some queries: under a plain setting, and with early suspension too. */
  private record Prediction(EarlySuspension.Uptime plain, EarlySuspension.Uptime early) {
    static Prediction of(BusySpans work, long seconds) {
      EarlySuspension rule = work.forEarlySuspension();
      Long setting = seconds == NEVER ? null : seconds;
      EarlySuspension.Uptime plain = rule.plain(setting);
      return new Prediction(
          plain,
          rule.choose(setting, EarlySuspension.USUAL_COLD_CACHE_MS)
              .map(EarlySuspension.Choice::uptime)
              .orElse(plain));
    }

    long savedMs() {
      return plain.billedMs() - early.billedMs();
    }
  }

  private final WarehouseReplay replay;

  // Each takes seven replays, so it is made only if it is needed.
  private final Supplier<Prediction> atPresent;
  private final Supplier<Prediction> atShort;

  /** The share of the idle time up to 60 s that is still paid for. */
  private final double share;

  EarlySuspendRule(WarehouseReplay replay) {
    this.replay = replay;
    BusySpans busy = replay.usage.busy();
    long seconds = replay.present.seconds();
    atPresent = Suppliers.memoize(() -> Prediction.of(busy, seconds));
    atShort =
        seconds <= SHORT_SECONDS
            ? atPresent
            : Suppliers.memoize(() -> Prediction.of(busy, SHORT_SECONDS));
    share = replay.confirmedShare(Math.min(seconds, SHORT_SECONDS), TICK_SECONDS);
  }

  /** For the row that advises the plain setting. It follows a space. */
  String comparison() {
    if (!applies()) {
      return "";
    }
    return " "
        + bothWays()
        + (isWorthwhile(atShort.get()) ? "" : " So this setting is nearly as good.");
  }

  Optional<Advice> judge() {
    if (!applies() || !isWorthwhile(atShort.get())) {
      return Optional.empty();
    }
    Prediction left = Prediction.of(replay.work(), replay.autoSuspendSeconds());
    if (!isWorthwhile(left)) {
      return Optional.empty();
    }
    String name = replay.usage.name();
    return Optional.of(
        new Advice(
                AdviceKind.EARLY_SUSPEND,
                name,
                name,
                AutoSuspendFit.words(replay.autoSuspendSeconds()),
                "once idle",
                saved(left),
                "%s That adds %s in %d days. A resume starts with a cold cache."
                    .formatted(
                        bothWays(),
                        Text.count(
                            atShort.get().early.resumes() - atShort.get().plain.resumes(),
                            "resume"),
                        replay.period.days()),
                Change.of(
                        Change.Format.SNOWFENCE,
                        "suspend_idle: {'%s': dry_run}"
                            .formatted(Identifiers.write(List.of(name)).replace("'", "''")))
                    .explained(
                        "Put it under the account's actuator in snowfence.yaml, or add its entry to a suspend_idle that is there. Once the dry run bears the saving out, change dry_run to automatic."))
            .savingAlone(overPresent()));
  }

  /** The warehouse that polls run on is never suspended. */
  private boolean applies() {
    return replay.hasEvidence()
        && replay.usage.sources().stream().noneMatch(QueryInitiator::isSnowfence);
  }

  private boolean isWorthwhile(Prediction prediction) {
    long cost = replay.monthlyCost(prediction.plain.billedMs());
    return saved(prediction) >= Math.max(FLOOR, EarlySuspension.WORTHWHILE_SHARE * cost);
  }

  private long saved(Prediction prediction) {
    return Math.round(share * replay.monthlyCost(prediction.savedMs()));
  }

  private long overPresent() {
    double paid = replay.confirmedShare(replay.present.seconds(), TICK_SECONDS);
    return Math.round(paid * replay.monthlyCost(atPresent.get().savedMs()));
  }

  private String bothWays() {
    String overShort = Credits.rounded(saved(atShort.get()));
    PresentAutoSuspend present = replay.present;
    if (present.basis() == PresentAutoSuspend.Basis.ASSUMED) {
      return "Early suspension would save %s credits a month over AUTO_SUSPEND = 60. The meter does not tell the present setting."
          .formatted(overShort);
    }
    String overPresent =
        "Early suspension would save %s credits a month over the present setting (%s)"
            .formatted(Credits.rounded(overPresent()), AutoSuspendFit.words(present.seconds()));
    return present.seconds() <= SHORT_SECONDS
        ? overPresent + "."
        : "%s. On top of AUTO_SUSPEND = 60, it would save %s.".formatted(overPresent, overShort);
  }
}
