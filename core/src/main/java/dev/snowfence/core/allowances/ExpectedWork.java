package dev.snowfence.core.allowances;

import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Lesson;
import dev.snowfence.state.Series;
import dev.snowfence.topics.NamePatterns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that people expect on one warehouse. */
public final class ExpectedWork {
  /**
   * A series that has taken announced work past its limit.
   *
   * @param hours how many have passed since the period began, up to five weeks
   * @param usual what the series usually spends in them
   */
  public record Overrun(Series series, int hours, long usual) {}

  private final List<ExpectedSpend> all = new ArrayList<>();
  private final List<AnnouncedWork> announced = new ArrayList<>();

  public ExpectedWork(
      List<Expectation> expectations, SpendHistoryReader spending, SourceCoverage coverage) {
    for (Expectation each : expectations) {
      // One that was withdrawn before its start never held.
      if (Expectations.hasEnded(each, each.getFrom())
          || !NamePatterns.match(each.getWarehouse(), spending.warehouse().title())) {
        continue;
      }
      Lesson lesson = each.getLesson();
      if (lesson == null) {
        announced.add(new AnnouncedWork(each, spending, coverage));
      } else {
        all.add(new OrdinaryWork(each, lesson, spending, coverage));
      }
    }
    all.addAll(announced);
  }

  public boolean covers(JudgedSpend spend) {
    return all.stream().anyMatch(each -> each.covers(spend, spend.last()));
  }

  /** What is expected of a culprit is not added up, since two people may say the same. */
  public Allowance allowance(JudgedSpend spend) {
    Map<List<@Nullable String>, Allowance> byWork = new HashMap<>();
    for (ExpectedSpend each : all) {
      Lesson lesson = each.expectation().getLesson();
      byWork.merge(
          Arrays.asList(
              each.expectation().getWorkload(), lesson == null ? null : lesson.getPattern()),
          each.allowance(spend),
          Allowance::orMore);
    }
    return byWork.values().stream().reduce(Allowance.NONE, Allowance::plus);
  }

  /** The expectation that resolves an open incident in this hour. */
  public Optional<Expectation> resolving(JudgedSpend spend, long excess, long hour) {
    return Stream.concat(
            all.stream().filter(each -> each.covers(spend, hour)),
            announced.stream().filter(each -> each.explains(spend, excess, hour)))
        .map(ExpectedSpend::expectation)
        .findFirst();
  }

  /** The announcement of this work whose limit has been passed. */
  public Optional<Expectation> exceededBy(JudgedSpend spend) {
    return announced.stream()
        .filter(each -> each.isExceededBy(spend))
        .map(AnnouncedWork::expectation)
        .findFirst();
  }

  /** Whether announced work that is within its period and its limit may use this warehouse. */
  public boolean mayRunHere(long hour) {
    return announced.stream().anyMatch(each -> each.mayRunHere(hour));
  }

  public List<Overrun> overruns(long hour) {
    return announced.stream().flatMap(each -> each.overrun(hour).stream()).toList();
  }

  /** The command, naming the expectations that were known when it was issued. */
  public static Command inSpiteOf(List<Expectation> known, Command command) {
    return Command.newBuilder(command)
        .setExceeds(
            known.stream()
                .filter(each -> Expectations.mayCover(each, command, command.getIssuedAt()))
                .map(Expectation::getId)
                .toList())
        .build();
  }
}
