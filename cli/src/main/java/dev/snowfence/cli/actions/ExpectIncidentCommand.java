package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.connectors.actuator.ExpectationLog;
import dev.snowfence.core.allowances.Expectations;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Lesson;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "incident",
    sortOptions = false,
    description = {
      "Mark an incident as ordinary. It is resolved, and its work may run to its end.",
      "The same work at about that cost raises nothing again. Several times that cost still does."
    },
    footer = "%nExample:%n  snowfence expect incident b1e8bcaea5c8 --why 'Quarterly restatement'")
final class ExpectIncidentCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", description = "An id from: snowfence report incidents")
  String id = "";

  @Option(
      names = "--credits",
      paramLabel = "N",
      description =
          "What the work costs above its usual in a day, if that is more than the incident shows.")
  @Nullable String credits;

  @Mixin ReasonOptions reason = new ReasonOptions();

  @Mixin CommonOptions common = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    long least = credits == null ? 0 : common.read("--credits", credits, ExpectCommand.CREDITS);
    String who = reason.who(common);
    String why = reason.why(common);
    try (Installation installation =
        ActionRequestOptions.installation(common, common.configuration())) {
      Incident incident =
          PublishedIncidents.find(installation, id)
              .orElseThrow(() -> PublishedIncidents.missing(id, "marked"));
      common.out().println(markOrdinary(installation, incident, least, who, why));
      for (String action : incident.getActiveActions()) {
        common
            .out()
            .println(
                Text.printable(
                    "A waiting action is turned down, but one in force stays: " + action));
      }
    }
    return ExitCode.OK;
  }

  /** Records the lesson, and says what it is. */
  static String markOrdinary(
      Installation installation, Incident incident, long leastNanocredits, String who, String why) {
    Instant now = Instant.now();
    Expectation.Builder builder = Expectations.lessonOf(incident, now);
    Lesson seen = Objects.requireNonNull(builder.getLesson());
    long daily = Math.max(seen.getDailyNanocredits(), leastNanocredits);
    Expectation expectation =
        builder
            .setId(ReasonOptions.newId())
            .setLesson(Lesson.newBuilder(seen).setDailyNanocredits(daily).build())
            .setWho(who)
            .setWhy(why)
            .build();
    ExpectationLog.write(installation.cluster(), expectation, now);
    return "Expectation %1$s lets %2$s spend about %3$s credits a day above its usual. To take that back: snowfence expect withdraw %1$s"
        .formatted(
            expectation.getId(), Text.oneLine(incident.getCulprit()), Credits.rounded(daily));
  }
}
