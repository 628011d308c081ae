package dev.snowfence.reporting.compare;

import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to compare. With neither a time nor queries, it is the latest.
 *
 * @param where conditions of the form LABEL=VALUE
 */
public record ComparisonRequest(
    String model, List<String> where, @Nullable Instant after, Set<String> queries) {
  public ComparisonRequest {
    if (after != null && !queries.isEmpty()) {
      throw new BadRequestException("--after and --query both choose the runs. Give one of them.");
    }
  }

  static SpendFilter filter(List<String> where) {
    SpendFilter filter = SpendFilter.of(null, null, where);
    if (!Dimension.LABELS.containsAll(filter.dimensions())) {
      throw new BadRequestException(
          "Here --where takes only %s. Choose runs with --after or --query."
              .formatted(Dimension.words(Dimension.LABELS)));
    }
    return filter;
  }
}
