package dev.snowfence.cli.actions;

import static dev.snowfence.connectors.silence.Silences.hasEnded;

import dev.snowfence.cli.options.HelpOption;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.events.Silence;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "silence",
    description = {
      "Mute pages and actions for a while.",
      "Costs and incidents are still recorded. It works beside a running service, which needs no restart."
    },
    footer =
        "%nExample:%n  snowfence silence add --culprit orders --for 2h --why 'Planned backfill'",
    synopsisSubcommandLabel = "(add | list | end)",
    subcommands = {AddSilenceCommand.class, SilenceCommand.Listing.class, SilenceCommand.End.class})
public final class SilenceCommand {
  @Mixin HelpOption help = new HelpOption();

  @Command(
      name = "list",
      description = "List the silences that have not ended.",
      footer = "%nExample:%n  snowfence silence list --all")
  static final class Listing extends ReportingCommand {
    @Option(names = "--all", description = "List ended ones too.")
    boolean all;

    @Override
    public Integer call() throws IOException, InterruptedException {
      List<Silence> silences;
      try (Installation installation = common.openInstallation();
          Silences read = new Silences(installation.cluster())) {
        read.catchUp();
        silences = read.all();
        for (String id : read.unreadable()) {
          common
              .err()
              .printf(
                  "Silence %s cannot be read, so it stops all actions. Upgrade, or end it.%n",
                  Text.oneLine(id));
        }
      }
      Instant now = Instant.now();
      print(
          new ReportLayout<Silence>()
              .add("id", Content.WORD, Silence::getId)
              .add("state", Content.WORD, silence -> state(silence, now))
              .add("account", Content.LABEL, Place.IF_ANY, Silence::getAccount)
              .add("warehouse", Content.LABEL, Place.IF_ANY, Silence::getWarehouse)
              .add("culprit", Content.LABEL, Place.IF_ANY, Silence::getCulprit)
              .add("incident_id", Content.WORD, Place.IF_ANY, Silence::getIncidentId)
              .add("from", Content.TIME, Silence::getFrom)
              .add("until", Content.TIME, Silence::getUntil)
              .add("who", Content.LABEL, Silence::getWho)
              .add("ended_by", Content.LABEL, Place.IF_ANY, Silence::getEndedBy)
              .add("why", Content.SENTENCE, Silence::getWhy)
              .add(
                  "verified",
                  Content.WORD,
                  Place.IF_VARIED,
                  silence -> silence.getVerified() ? "yes" : "no")
              .report(silences.stream().filter(silence -> all || !hasEnded(silence, now)).toList())
              .whenEmpty("Nothing is silenced."));
      return ExitCode.OK;
    }

    private static String state(Silence silence, Instant now) {
      if (hasEnded(silence, now)) {
        return "ended";
      }
      return now.isBefore(silence.getFrom()) ? "scheduled" : "active";
    }
  }

  @Command(
      name = "end",
      description = "End a silence now. What is still open then pages.",
      footer = "%nExample:%n  snowfence silence end 4f1c09a7be32")
  static final class End extends EndCommand {
    @Override
    String end(SilencesAndExpectations stored) {
      return stored.endSilence(id);
    }
  }
}
