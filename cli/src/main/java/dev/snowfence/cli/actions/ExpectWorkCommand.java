package dev.snowfence.cli.actions;

import static dev.snowfence.cli.options.WhoOption.WORDS;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.events.Expectation;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "work",
    sortOptions = false,
    description = {
      "Announce a backfill or a migration. In its period it raises no page and no command.",
      "Beyond --credits it raises both. Names match in any letter case, and * stands for any text."
    },
    footer =
        "%nExample:%n  snowfence expect work --workload orders --for 6h --credits 200 --why 'Backfill of 2025'")
final class ExpectWorkCommand extends BaseCommand {
  @Option(
      names = "--workload",
      paramLabel = "NAME",
      description = "A model, other workload, DAG or tag.")
  @Nullable String workload;

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "Only on this warehouse. Without --workload, all of its spend.")
  @Nullable String warehouse;

  @Option(names = "--account", paramLabel = "NAME", description = "Needed if there are several.")
  @Nullable String account;

  @Mixin PeriodOptions period = new PeriodOptions();

  @Option(
      names = "--credits",
      paramLabel = "N",
      description = "The most that it may spend above its usual, in all. Default: no limit.")
  @Nullable String credits;

  @Mixin ReasonOptions reason = new ReasonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (workload == null && warehouse == null) {
      throw common.misuse("Say what to expect, with --workload, --warehouse or both.");
    }
    Configuration configuration = common.configuration();
    Instant now = Instant.now();
    PeriodOptions.Period during = period.read("An announcement", now, common);
    Long limit = credits == null ? null : common.read("--credits", credits, ExpectCommand.CREDITS);
    Requester by = reason.who.requester(common);
    Expectation.Builder work =
        Expectation.newBuilder()
            .setAccount(configuration.account(account).name())
            .setWarehouse(warehouse == null ? null : common.read("--warehouse", warehouse, WORDS))
            .setWorkload(workload == null ? null : common.read("--workload", workload, WORDS))
            .setFrom(during.from())
            .setUntil(during.until())
            .setLimitNanocredits(limit)
            .setWhy(reason.why(common));
    try (Installation installation = ActionRequestOptions.installation(common, configuration)) {
      common
          .out()
          .println(new SilencesAndExpectations(installation.cluster(), by).expectWork(work));
    }
    return ExitCode.OK;
  }
}
