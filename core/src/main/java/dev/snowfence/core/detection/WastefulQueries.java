package dev.snowfence.core.detection;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.allowances.ExpectedWork;
import dev.snowfence.core.allowances.JudgedSpend;
import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.history.SpendHistoryReader.Share;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which of a culprit's running queries a cancel may name. A DAG, a tag or a user also does ordinary
 * and announced work, and a model may have an ordinary run beside its dear one.
 */
public final class WastefulQueries implements Predicate<QuerySample> {
  private final ProofRule rule;
  private final Proof proof;
  private final SpendHistoryReader spending;
  private final ExpectedWork expected;
  private final JudgedSpend spend;
  private final Series work;
  private final Map<Series, Boolean> wasteful = new HashMap<>();

  public WastefulQueries(ProofRule rule, Proof proof) {
    this.rule = rule;
    this.proof = proof;
    spending = rule.spending;
    expected = rule.expected;
    spend = rule.spend;
    work = SeriesCatalogue.isMetered(spend.measured()) ? spend.culprit() : spend.measured();
  }

  @Override
  public boolean test(QuerySample sample) {
    QueryRow row = sample.getRow();
    Labels labels = requireNonNullElse(sample.getInheritedLabels(), row.getLabels());
    Optional<Series> member =
        SeriesCatalogue.of(row, labels).stream()
            .filter(this::isMember)
            .min(Comparator.comparing(Series::getKind));
    if (member.filter(each -> expected.covers(spend.of(each))).isPresent()) {
      return false;
    }
    if (proof.hours() == AnomalyMeasure.ONE_RUN) {
      String run = HourSummaries.runOf(work, row, labels);
      boolean proven = run != null && proof.runs().contains(run);
      if (!proven || row.getQueryId().equals(run)) {
        return proven;
      }
    }
    return member.map(each -> wasteful.computeIfAbsent(each, this::isWasteful)).orElse(true);
  }

  /** A user's members are its statements. */
  private boolean isMember(Series series) {
    return work.getKind() == SeriesKind.WORKLOAD
        ? series.getKind() == SeriesKind.PATTERN && SeriesCatalogue.workloadOf(series).equals(work)
        : series.getKind().compareTo(SeriesKind.WORKLOAD) <= 0
            && series.getKind().compareTo(work.getKind()) < 0;
  }

  /** It is clearly above its own usual, and no other member of its kind has most of the excess. */
  private boolean isWasteful(Series member) {
    if (expected.exceededBy(spend).isPresent()) {
      return true; // A long backfill has become its own usual.
    }
    ProofRule own = rule.of(member);
    long excess = rule.of(work).excess();
    return own.spent() > own.usual() * Baseline.LEAST_MULTIPLE
        && spending.parts(work, rule.firstHour(), spend.last()).stream()
            .takeWhile(other -> other.credits() * 2 > excess)
            .map(Share::series)
            .filter(other -> other.getKind() == member.getKind() && !other.equals(member))
            .noneMatch(other -> rule.of(other).excess() * 2 > excess);
  }
}
