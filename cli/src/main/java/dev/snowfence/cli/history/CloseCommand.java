package dev.snowfence.cli.history;

import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.cli.options.WhoOption;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.reporting.chargeback.MonthCloser;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "close",
    description = {
      "Close a month, so that its chargeback never changes again.",
      "What its bill gains or loses later is an adjustment in the next open month. This cannot be undone, so read `report chargeback` first."
    },
    footer = "%nExample:%n  snowfence close 2026-02")
public final class CloseCommand extends ReportingCommand {
  @Parameters(paramLabel = "MONTH", description = "A UTC month that is over, such as 2026-02.")
  String month = "";

  @Option(names = "--force", description = "Close it even if some of its data has not come.")
  boolean force;

  @Mixin WhoOption who = new WhoOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!month.matches("\\d{4}-(0[1-9]|1[0-2])")) {
      throw new BadRequestException("Cannot read '%s'. Write a month as 2026-02.".formatted(month));
    }
    String by = who.read(common);
    Configuration configuration = common.configuration();
    HistoryChange.run(
        common,
        (installation, rebuild) -> {
          // It fences anyone else who is closing a month, so what is read next has all closings.
          try (UsageWriter writer = installation.cluster().writer("closing")) {
            rebuild.await();
            installation
                .folder()
                .database()
                .read(
                    session ->
                        new MonthCloser(
                                session, configuration.pricesAndOwners(), YearMonth.parse(month))
                            .close(by, Instant.now(), force))
                .forEach((key, part) -> writer.send(Topics.CLOSINGS, key, part));
            writer.commit();
          }
          rebuild.await();
        });
    DataFolder folder = common.folder(configuration);
    ReportRequest request =
        new ReportRequest(List.of(), null, null, List.of("month=" + month), null);
    print(configuration.reports(folder).run(ReportName.CHARGEBACK, request), folder);
    return ExitCode.OK;
  }
}
