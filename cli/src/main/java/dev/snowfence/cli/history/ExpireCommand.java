package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.core.checkpoint.ExpiryPlanner;
import dev.snowfence.errors.UserError;
import dev.snowfence.streams.retention.DetailExpiry;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "expire",
    description = {
      "Delete the detail of queries that are older than retention.queries.",
      "Hourly totals, runs, closed months, incidents and actions stay. It shows what would go, unless --yes is given. It takes some four times as long as a replay, and alerts wait for the last quarter."
    },
    footer = "%nExample:%n  snowfence expire%n  snowfence expire --yes")
public final class ExpireCommand extends BaseCommand {
  @Option(names = "--yes", description = "Delete it. That cannot be undone.")
  boolean confirmed;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Duration keep =
        common
            .configuration()
            .retention()
            .orElseThrow(
                () ->
                    new UserError(
                        "No retention is set, so nothing expires. Set retention.queries in the configuration, as docs/retention.md shows."));
    List<ExpiryPlanner.DueDays> due = new ArrayList<>();
    HistoryChange.run(
        common,
        (installation, rebuild) -> {
          DetailExpiry expiry = new DetailExpiry(installation, rebuild.status());
          due.addAll(expiry.plan(keep, Instant.now()));
          if (confirmed && !due.isEmpty()) {
            expiry.run(due, rebuild::awaitTopology);
            rebuild.await();
          }
        });
    PrintWriter out = common.out();
    for (ExpiryPlanner.DueDays days : due) {
      out.printf(
          "%s the queries of account %s from %s to %s (%s, UTC).%n",
          confirmed ? "Expired" : "Would expire",
          Text.printable(days.account()),
          days.first(),
          days.horizon().minusDays(1),
          Text.count(days.count(), "day"));
    }
    if (due.isEmpty()) {
      out.printf("No query is more than %d days older than its account's latest.%n", keep.toDays());
    } else if (confirmed) {
      common.suggest("audit");
    } else {
      out.println(
          "Queries from before the end of those days can then never be imported or corrected. To go on, add --yes.");
    }
    return ExitCode.OK;
  }
}
