package dev.snowfence.cli.actions;

import static dev.snowfence.cli.options.WhoOption.WORDS;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.events.Silence;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.topics.NamePatterns;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    sortOptions = false,
    description = {
      "Add a silence. It must have an end, a reason, and at least one thing to match.",
      "All that you give must match. Names match in any letter case, and * stands for any text."
    },
    footer =
        "%nExample:%n  snowfence silence add --culprit orders --for 2h --why 'Planned backfill'")
final class AddSilenceCommand extends BaseCommand {
  private static final ValueType<String> ID =
      ValueType.matching(
          "an id from `report incidents` or `report findings`", "[0-9a-f]{12}|[0-9a-f]{32}");

  @Option(names = "--account", paramLabel = "NAME", description = "Only in this account.")
  @Nullable String account;

  @Option(names = "--warehouse", paramLabel = "NAME", description = "Only on this warehouse.")
  @Nullable String warehouse;

  @Option(
      names = {"--culprit", "--workload"},
      paramLabel = "NAME",
      description = "Only this model, other workload, DAG or tag.")
  @Nullable String culprit;

  @Option(
      names = "--incident",
      paramLabel = "ID",
      description = "Only this incident or finding, by its id.")
  @Nullable String incident;

  @Mixin PeriodOptions period = new PeriodOptions();

  @Mixin ReasonOptions reason = new ReasonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Silence.Builder silence = silence(Instant.now());
    Requester by = reason.who.requester(common);
    try (Installation installation = common.openInstallation()) {
      common
          .out()
          .println(new SilencesAndExpectations(installation.cluster(), by).silence(silence));
    }
    return ExitCode.OK;
  }

  private Silence.Builder silence(Instant now) {
    if (Stream.of(account, warehouse, culprit, incident).allMatch(Objects::isNull)) {
      throw common.misuse(
          "Say what to silence, with --account, --warehouse, --culprit or --incident. For every incident, give --warehouse '*'.");
    }
    PeriodOptions.Period during = period.read("A silence", now, common);
    return Silence.newBuilder()
        .setAccount(account == null ? null : common.read("--account", account, accounts()))
        .setWarehouse(warehouse == null ? null : common.read("--warehouse", warehouse, WORDS))
        .setCulprit(culprit == null ? null : common.read("--culprit", culprit, WORDS))
        .setIncidentId(incident == null ? null : common.read("--incident", incident, ID))
        .setFrom(during.from())
        .setUntil(during.until())
        .setWhy(reason.why(common));
  }

  /** A misspelt account would mute nothing, and nobody would know until the action came. */
  private ValueType<String> accounts() {
    List<String> names =
        common.configuration().accounts().stream().map(AccountSection::name).toList();
    return ValueType.TEXT.where(
        "one of " + String.join(", ", names),
        pattern -> names.stream().anyMatch(name -> NamePatterns.match(pattern, name)));
  }
}
