package dev.snowfence.core.sources;

import com.google.common.collect.Comparators;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.util.Optional;

/** When any source is read: a view, the live function or a SHOW statement. */
public final class SourceTimings {
  /** How often SHOW WAREHOUSES is read. */
  public static final Duration LIVE_TICK = Duration.ofSeconds(15);

  private SourceTimings() {}

  /** The longest that a row takes to appear, counted from the end of the work it describes. */
  public static Duration delay(Source source) {
    return definition(source).map(view -> view.timing().delay()).orElse(Duration.ZERO);
  }

  /**
   * The least time between two polls. The bill and settings raise no incident, so they can wait.
   */
  public static Duration rest(Source source) {
    return definition(source)
        .map(view -> view.timing().pollInterval())
        .orElse(source == Source.SHOW_SETTINGS ? Duration.ofHours(24) : Duration.ZERO);
  }

  /** The longest between two reads, when all is well. */
  public static Duration interval(Source source, Duration viewInterval) {
    return switch (source) {
      case SHOW_WAREHOUSES -> Duration.ofMinutes(5);
      case LIVE_QUERIES -> Comparators.max(Duration.ofHours(1), viewInterval);
      default -> Comparators.max(rest(source), viewInterval);
    };
  }

  /** Whether going without it is no fault. */
  public static boolean isOptional(Source source) {
    return definition(source).filter(view -> view.access().optional()).isPresent();
  }

  private static Optional<ViewDefinition<?>> definition(Source source) {
    return UsageView.of(source).map(UsageView::definition);
  }
}
