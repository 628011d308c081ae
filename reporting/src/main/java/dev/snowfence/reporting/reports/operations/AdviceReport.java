package dev.snowfence.reporting.reports.operations;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.reporting.advice.Advice;
import dev.snowfence.reporting.advice.AdviceKind;
import dev.snowfence.reporting.advice.Advisor;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What to change, by what it saves. An unmeasured saving ranks as none. */
public final class AdviceReport {
  public static final String NOTHING = "No advice: the stored history shows nothing to change.";

  private AdviceReport() {}

  public static Report read(ReportInput input) {
    return of(input.advisor(), input);
  }

  public static Report of(Advisor advisor, ReportInput input) {
    ReportLayout<Advisor.Item> columns =
        new ReportLayout<Advisor.Item>()
            .add("account", Content.LABEL, Place.IF_VARIED, Advisor.Item::account)
            .add("kind", Content.WORD, item -> item.advice().kind().toString())
            .add("subject", Content.LABEL, item -> item.advice().subject())
            .add("warehouse", Content.LABEL, Place.NOWHERE, item -> item.advice().warehouse())
            .add("current", Content.WORD, item -> item.advice().current())
            .add("proposed", Content.WORD, item -> item.advice().proposed())
            .total("monthly_credits_saved", Content.CREDITS, item -> item.advice().saved())
            .add("evidence", Content.SENTENCE, item -> item.advice().evidence())
            .add("change", Content.SENTENCE, item -> item.advice().change())
            .add("exempt", Content.SENTENCE, Place.IF_ANY, Advisor.Item::exemption);
    Comparator<Advisor.Item> rank =
        Comparator.comparing(
            Advisor.Item::advice,
            Comparator.comparingLong((Advice advice) -> -requireNonNullElse(advice.saved(), 0L))
                .thenComparing(Advice::kind)
                .thenComparing(Advice::subject));
    Report report = input.report(columns, advisor.items(), rank, rank);
    if (advisor.unjudged().size() == AdviceKind.values().length) {
      return report; // There is no data, and the hint for any empty report says what to do.
    }
    Map<String, String> kindsByReason = new LinkedHashMap<>();
    advisor
        .unjudged()
        .forEach((kind, why) -> kindsByReason.merge(why, kind.toString(), (a, b) -> a + ", " + b));
    List<String> notes = new ArrayList<>();
    kindsByReason.forEach((why, kinds) -> notes.add("Not judged (%s): %s.".formatted(kinds, why)));
    return report.whenEmpty(NOTHING).withNotes(notes);
  }
}
