package dev.snowfence.core.allowances;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.history.SpendHistoryReader.Share;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.Lesson;
import dev.snowfence.state.Series;
import java.util.List;
import java.util.Optional;

/**
 * Work whose incident was marked as ordinary. That occurrence may run to its end, and each later
 * day may cost about as much.
 */
record OrdinaryWork(
    Expectation expectation, Lesson lesson, SpendHistoryReader spending, SourceCoverage coverage)
    implements ExpectedSpend {
  @Override
  public boolean covers(JudgedSpend spend, long hour) {
    return isInForce(spend)
        && isAbout(spend)
        && spend.first() <= EpochHours.of(lesson.getSeenUntil())
        && spend.last() <= markedEnd(extra(spend.measured()), spend.last());
  }

  @Override
  public Allowance allowance(JudgedSpend spend) {
    if (!isInForce(spend)) {
      return Allowance.NONE;
    }
    long days = (spend.last() - spend.first()) / EpochHours.A_DAY + 1;
    if (isAbout(spend) && lesson.getPattern() == null) {
      return Allowance.about(days * dailyCost(spend.measured(), spend.last()));
    }
    return workWithin(spend).map(work -> shareOf(work, spend, days)).orElse(Allowance.NONE);
  }

  private Allowance shareOf(Series work, JudgedSpend spend, long days) {
    List<ExtraSpend> extra = List.of(new ExtraSpend(spending, coverage, work, spend.first()));
    Allowance taught = Allowance.about(days * dailyCost(work, spend.last()));
    if (extra.get(0).over(spend.first(), spend.last()) > taught.most()) {
      return taught;
    }
    long share = ExtraSpend.within(spend.measured(), extra, spending, spend.first(), spend.last());
    return new Allowance(share, share);
  }

  /** The work's own series, if it counts in the measured one. */
  private Optional<Series> workWithin(JudgedSpend spend) {
    String workload = expectation.getWorkload();
    String name = lesson.getPattern() == null ? workload : workload + '#' + lesson.getPattern();
    List<Share> parts =
        SeriesCatalogue.isOfWarehouse(spend.measured()) || isAbout(spend)
            ? spending.shares(spend.first() - 1, spend.last())
            : spending.parts(spend.measured(), spend.first(), spend.last());
    return parts.stream()
        .map(Share::series)
        .filter(each -> Expectations.nameOf(each).equals(name))
        .findAny();
  }

  private boolean isInForce(JudgedSpend spend) {
    return spend.last() >= Expectations.firstHour(expectation)
        && spending.at(spend.measured(), spend.last()).getToMs() <= Expectations.endMs(expectation);
  }

  /** A warehouse that may idle has not thereby been allowed a larger size, nor the reverse. */
  private boolean isAbout(JudgedSpend spend) {
    String workload = expectation.getWorkload();
    return workload != null
        ? workload.equals(Expectations.nameOf(spend.culprit()))
        : SeriesCatalogue.isOfWarehouse(spend.culprit())
            && isLike(spend.kind(), IncidentKind.IDLE)
            && isLike(spend.kind(), IncidentKind.RESIZED);
  }

  private boolean isLike(IncidentKind kind, IncidentKind sort) {
    return (kind == sort) == (lesson.getKind() == sort);
  }

  /** Work that was marked while it ran has cost more by its end. */
  private long dailyCost(Series series, long last) {
    ExtraSpend extra = extra(series);
    long end = markedEnd(extra, last);
    long first = Math.max(Expectations.firstHour(expectation), end - EpochHours.A_DAY + 1);
    return Math.max(lesson.getDailyNanocredits(), extra.over(first, end));
  }

  /** The marked occurrence's last hour, no later than this one. It is followed for a day. */
  private long markedEnd(ExtraSpend extra, long last) {
    long seen = EpochHours.of(lesson.getSeenUntil());
    long end = Math.min(seen, last);
    while (end < Math.min(last, seen + EpochHours.A_DAY)
        && extra.isRaised(end)
        && extra.isRaised(end + 1)) {
      end++;
    }
    return end;
  }

  private ExtraSpend extra(Series series) {
    return new ExtraSpend(spending, coverage, series, Expectations.firstHour(expectation));
  }
}
