package dev.snowfence.cli.reports;

import com.google.common.collect.Comparators;
import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.notifier.RoutedReceiver;
import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.digest.DigestWeek;
import dev.snowfence.reporting.digest.WeeklyDigest;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.digest.StoredDigests;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "digest",
    description = {
      "Print the weekly digests that each receiver would get. It sends nothing.",
      "If no receiver asks for one, it prints that of the whole bill."
    },
    footer = "%nExample:%n  snowfence digest --owner finance")
public final class DigestCommand extends BaseCommand {
  @Option(names = "--owner", paramLabel = "NAME", description = "Print only this owner's.")
  @Nullable String owner;

  @Option(
      names = "--week",
      paramLabel = "DAY",
      description = "Any day of the week, such as 2026-03-02. Default: the last whole one.")
  @Nullable LocalDate day;

  @Override
  public Integer call() throws IOException, InterruptedException {
    return DatabaseRepair.around(common, this::preview);
  }

  private int preview() {
    Configuration configuration = common.configuration();
    DataFolder folder = common.folder(configuration);
    LocalDate monday = monday(folder);
    DigestWeek week = new StoredDigests(configuration, folder).week(monday);
    List<String> owners = week.owners();
    if (owners.isEmpty()) {
      throw new UserError(
          "No spend is stored for that week. `snowfence report bill` shows the days that have some.");
    }
    if (owner != null && !owners.contains(owner)) {
      throw new UserError(
          "That owner has no spend in the week of %s. Use one of: %s."
              .formatted(monday, Text.printable(String.join(", ", owners))));
    }
    List<RoutedReceiver> receivers = configuration.alerts().digestReceivers();
    if (owner != null || receivers.isEmpty()) {
      print(week.of(owner));
      return ExitCode.OK;
    }
    for (RoutedReceiver receiver : receivers) {
      List<WeeklyDigest> digests = StoredDigests.of(receiver, week);
      String none = digests.isEmpty() ? " nothing, since no owner with spend fits its routes." : "";
      common.out().printf("To %s:%s%n%n", receiver.name(), none);
      digests.forEach(this::print);
    }
    return ExitCode.OK;
  }

  private LocalDate monday(DataFolder folder) {
    if (day != null) {
      return DigestWeek.before(day).plusWeeks(1);
    }
    LocalDate end = folder.database().read(StoredHourRange::lastDayOfBill).plusDays(1);
    return DigestWeek.before(Comparators.min(end, LocalDate.now(ZoneOffset.UTC)));
  }

  private void print(WeeklyDigest digest) {
    PrintWriter out = common.out();
    out.println(Text.printable(digest.title()));
    digest
        .sections()
        .forEach(
            (heading, lines) -> {
              out.printf("%n%s%n", heading);
              lines.forEach(line -> out.println("- " + Text.printable(line)));
            });
    out.println();
  }
}
