package dev.snowfence.reporting.reports.request;

import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.SpendFilter;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report's options, as the user gave them.
 *
 * @param by dimension names
 * @param where conditions of the form DIMENSION=VALUE
 */
public record ReportRequest(
    List<String> by,
    @Nullable LocalDate from,
    @Nullable LocalDate to,
    List<String> where,
    @Nullable Integer top) {
  public static final ReportRequest EVERYTHING =
      new ReportRequest(List.of(), null, null, List.of(), null);

  public ReportRequest {
    if (top != null && top < 1) {
      throw new BadRequestException("--top is %d. Give 1 or more.".formatted(top));
    }
  }

  /** Without the owner rules, which {@link ReportInput#filter} adds. */
  public SpendFilter filter() {
    return SpendFilter.of(from, to, where);
  }

  public boolean isFiltered() {
    return from != null || to != null || !where.isEmpty();
  }
}
