package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.HelpOption;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.connectors.actuator.ExpectationLog;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.core.allowances.Expectations;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Lesson;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.yaml.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "expect",
    description = {
      "Mark an incident as ordinary, or announce work.",
      "Expected spend raises no page and no command. A running service applies it at its next poll."
    },
    footer =
        "%nExample:%n  snowfence expect work --workload orders --for 6h --credits 200 --why 'Backfill of 2025'",
    synopsisSubcommandLabel = "(incident | work | list | withdraw)",
    subcommands = {
      ExpectIncidentCommand.class,
      ExpectWorkCommand.class,
      ExpectCommand.Listing.class,
      ExpectCommand.Withdraw.class
    })
public final class ExpectCommand {
  private static final BigDecimal MOST_CREDITS = BigDecimal.valueOf(1_000_000);

  static final ValueType<Long> CREDITS =
      ValueType.POSITIVE
          .where(
              "a number above 0, of up to 1000000", number -> number.compareTo(MOST_CREDITS) <= 0)
          .map(Credits::toNano);

  @Mixin HelpOption help = new HelpOption();

  @Command(
      name = "list",
      description = "List the expectations that have not ended.",
      footer = "%nExample:%n  snowfence expect list --all")
  static final class Listing extends ReportingCommand {
    @Option(names = "--all", description = "List ended and withdrawn ones too.")
    boolean all;

    @Override
    public Integer call() throws IOException, InterruptedException {
      List<Expectation> expectations;
      try (Installation installation = common.openInstallation();
          ExpectationLog log = new ExpectationLog(installation.cluster())) {
        log.catchUp();
        expectations = log.all();
      }
      Instant now = Instant.now();
      print(
          new ReportLayout<Expectation>()
              .add("id", Content.WORD, Expectation::getId)
              .add("state", Content.WORD, each -> state(each, now))
              .add("account", Content.LABEL, Place.IF_VARIED, Expectation::getAccount)
              .add("warehouse", Content.LABEL, Place.IF_ANY, Expectation::getWarehouse)
              .add("workload", Content.LABEL, Place.IF_ANY, Expectation::getWorkload)
              .add("incident_id", Content.WORD, Place.IF_ANY, ofLesson(Lesson::getIncidentId))
              .add("pattern", Content.WORD, Place.NOWHERE, ofLesson(Lesson::getPattern))
              .add("from", Content.TIME, Expectation::getFrom)
              .add("until", Content.TIME, Place.IF_ANY, Expectation::getUntil)
              .add("limit_credits", Content.CREDITS, Place.IF_ANY, Expectation::getLimitNanocredits)
              .add(
                  "daily_credits",
                  Content.CREDITS,
                  Place.IF_ANY,
                  ofLesson(Lesson::getDailyNanocredits))
              .add("asked_at", Content.TIME, Place.NOWHERE, Expectation::getAskedAt)
              .add("who", Content.LABEL, Expectation::getWho)
              .add("withdrawn_by", Content.LABEL, Place.IF_ANY, Expectation::getWithdrawnBy)
              .add("why", Content.SENTENCE, Expectation::getWhy)
              .add(
                  "verified",
                  Content.WORD,
                  Place.IF_VARIED,
                  each -> each.getVerified() ? "yes" : "no")
              .report(
                  expectations.stream()
                      .filter(each -> all || !Expectations.hasEnded(each, now))
                      .toList())
              .whenEmpty("Nothing is expected."));
      return ExitCode.OK;
    }

    private static ReportLayout.Cell<Expectation> ofLesson(
        Function<Lesson, @Nullable Object> field) {
      return each -> each.getLesson() == null ? null : field.apply(each.getLesson());
    }

    private static String state(Expectation expectation, Instant now) {
      if (Expectations.hasEnded(expectation, now)) {
        return expectation.getWithdrawnBy() == null ? "ended" : "withdrawn";
      }
      return now.isBefore(expectation.getFrom()) ? "scheduled" : "active";
    }
  }

  @Command(
      name = "withdraw",
      description = "End an expectation now. What was spent under it stays expected.",
      footer = "%nExample:%n  snowfence expect withdraw 4f1c09a7be32")
  static final class Withdraw extends EndCommand {
    @Override
    String end(SilencesAndExpectations stored) {
      return stored.withdraw(id);
    }
  }
}
