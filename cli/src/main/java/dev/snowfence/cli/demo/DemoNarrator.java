package dev.snowfence.cli.demo;

import com.google.common.base.Strings;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.Source;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.sandbox.scenario.ScenarioDescription;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tells the demo's story from the topics and the database. Of the plot it uses only the setting.
 */
final class DemoNarrator implements AutoCloseable {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEE HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);
  private static final int MARGIN = 22;
  private static final int NARROWEST = 60;
  private static final int WIDEST = 110;

  private final ScenarioDescription plot;
  private final InstantSource clock;
  private final PrintWriter out;
  private final int width;
  private final DemoTotals figures;
  private final TopicReader<Alert> alerts;
  private final TopicReader<Command> commands;
  private final Set<String> alerted = new HashSet<>();
  private boolean burning;

  DemoNarrator(
      Installation installation,
      ScenarioDescription plot,
      InstantSource clock,
      PrintWriter out,
      int width) {
    this.plot = plot;
    this.clock = clock;
    this.out = out;
    this.width = Math.max(NARROWEST, Math.min(width, WIDEST));
    figures =
        new DemoTotals(installation.folder().database(), plot.warehouse(), clock, out, this.width);
    alerts = installation.cluster().reader(Topics.ALERTS);
    commands = installation.cluster().reader(Topics.COMMANDS);
  }

  void introduce() {
    say(
        "Snowfence is watching a simulated Snowflake account on a fast clock. The JDBC driver, the Kafka broker and Snowfence itself are real. Times are UTC.");
    say(plot.introduction());
    say("Reading the account's history...");
  }

  void showNormalDays() {
    say("The last days of %s, in credits on the meter:".formatted(plot.warehouse()));
    Instant metered = clock.instant().minus(SourceTimings.delay(Source.WAREHOUSE_METERING_HISTORY));
    figures.showMeter(LocalDate.ofInstant(metered, ZoneOffset.UTC).minusDays(1));
    out.println();
  }

  void startWatching() {
    String armed = String.join(" and ", DemoConfiguration.armed(plot));
    event(clock.instant(), "WATCHING", "Snowfence is armed: it may stop work on " + armed + ".");
  }

  void tellNews(List<ActionRecord> outcomes) {
    alerts.readAvailable().forEach(alert -> tell(alert.value()));
    if (!outcomes.isEmpty()) {
      commands.readAvailable().forEach(command -> tell(command.value()));
      outcomes.forEach(this::tell);
    }
  }

  void skipAhead() {
    event(clock.instant(), "LATER", "Skipping ahead, until the day's meter has come.");
  }

  void showTheDay(LocalDate day) {
    out.println();
    if (alerted.isEmpty()) {
      say("No alert was raised.");
    }
    say("The meter of %s, up to the day that was watched:".formatted(plot.warehouse()));
    figures.showMeter(day);
    out.println();
    say("What moved most, against the day before:");
    figures.showMovers(day);
    plot.ordinary().ifPresent(this::showOrdinaryWork);
  }

  private void showOrdinaryWork(ScenarioDescription.OrdinaryWork work) {
    out.println();
    say(
        alerted.contains(work.warehouse())
            ? work.tag() + " raised an alert, though it is ordinary work:"
            : work.tag()
                + " got no alert and no command. Snowfence knows it from its earlier runs, in credits:");
    figures.showDaysOf(work.tag());
  }

  void showLedger() {
    out.println();
    say(
        "Since it began to watch, Snowfence has suspended %s early. It found the team's changes in the history. This is `report savings`:"
            .formatted(plot.warehouse()));
    figures.showSavings();
  }

  void showSaving(DemoSaving saving) {
    out.println();
    say(
        "Saved: %s credits%s by %s, while watching cost %s. This is known only because the account is simulated: the same story was played again without Snowfence. On a real account it can only be estimated, as `report savings` does, cautiously. Stopped work may have to run again, which is not counted."
            .formatted(
                Credits.rounded(saving.avoided()),
                saving.avoidedAi() == 0
                    ? ""
                    : " and " + Credits.rounded(saving.avoidedAi()) + " AI credits",
                TIME.format(clock.instant()),
                Credits.rounded(saving.watching())));
  }

  private void tell(Alert alert) {
    Incident incident = alert.getIncident();
    if (incident != null) {
      alerted.add(incident.getWarehouse());
    }
    boolean burns = incident != null && incident.getBurnNanocreditsPerHour() > 0;
    if (alert.getEvent() == AlertEvent.OPENED && incident != null) {
      boolean ownFault = incident.getCulprit().equals(incident.getWarehouse());
      event(
          alert.getAt(),
          "ALERT",
          incident.getCulprit() + (ownFault ? "" : " on " + incident.getWarehouse()));
      detail("DAG", incident.getLabels().getDag());
      detail("DAG run", incident.getLabels().getDagRun());
      detail(
          "Spent",
          "%s credits so far, where %s were expected; burning %s an hour"
              .formatted(
                  Credits.rounded(incident.getObservedNanocredits()),
                  Credits.rounded(incident.getExpectedNanocredits()),
                  Credits.rounded(incident.getBurnNanocreditsPerHour())));
      detail("Cause", incident.getCause());
      detail("Next", incident.getNextAction());
    } else if (alert.getEvent() != AlertEvent.UPDATED) {
      event(alert.getAt(), alert.getEvent().name(), alert.getSummary());
    } else if (burning && !burns) {
      event(alert.getAt(), "STOPPED", "The burn rate is now 0. " + alert.getSummary());
    }
    burning = burns;
  }

  private void tell(Command command) {
    event(command.getIssuedAt(), "COMMAND", command.getAction() + " on " + command.getWarehouse());
  }

  private void tell(ActionRecord record) {
    event(record.getAt(), record.getOutcome().name(), record.getReason());
    if (record.getOutcome() == Outcome.DONE) {
      record.getStatements().forEach(sql -> detail(record.getActor() + " ran", sql));
    }
  }

  private void say(String paragraph) {
    out.println(WordUtils.wrap(paragraph, width));
    out.println();
  }

  private void event(Instant at, String kind, String text) {
    besideMargin(TIME.format(at) + "  " + kind, text);
  }

  private void detail(String name, @Nullable String text) {
    if (text != null) {
      besideMargin("", name + ": " + text);
    }
  }

  private void besideMargin(String margin, String text) {
    String nextLine = System.lineSeparator() + " ".repeat(MARGIN);
    out.println(
        Strings.padEnd(margin, MARGIN, ' ')
            + WordUtils.wrap(Text.printable(text), width - MARGIN, nextLine, false));
  }

  @Override
  public void close() {
    try (alerts) {
      commands.close();
    }
  }
}
