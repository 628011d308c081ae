package dev.snowfence.cli.reports;

import dev.snowfence.cli.options.GateExitCodes;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.connectors.dbt.DbtRunResults;
import dev.snowfence.core.dbt.DbtResult;
import dev.snowfence.reporting.compare.Comparison;
import dev.snowfence.reporting.compare.ComparisonRequest;
import dev.snowfence.reporting.compare.CostGate;
import dev.snowfence.reporting.compare.DbtRunComparison;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.yaml.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = {
      "Show what a change did to the cost of a dbt model, or of all that a dbt run built.",
      "It sets the latest run, or the runs that you choose, against the 30 days before. It reads the database alone."
    },
    footer =
        "%nExample:%n  snowfence compare orders_enriched --after 2026-06-29T02:00Z --fail-over 10")
public final class CompareCommand extends ReportingCommand {
  private static final ValueType<Instant> TIME =
      ValueType.matching("a day or a time", "\\d{4}-.*")
          .map(
              "a UTC day such as 2026-06-29, or a time with its offset such as 2026-06-29T02:00Z",
              text ->
                  text.contains(":")
                      ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
                      : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC));
  private static final ValueType<BigDecimal> PERCENT =
      ValueType.matching("a percentage, such as 10 or -25", "-?\\d{1,9}(\\.\\d{1,9})?%?")
          .map(text -> new BigDecimal(text.replace("%", "")));

  @Parameters(
      arity = "0..1",
      paramLabel = "MODEL",
      description = "The model's name, as in: report models.")
  @Nullable String model;

  @Option(
      names = "--run-results",
      paramLabel = "FILE",
      description = "In place of MODEL, take every model in dbt's run_results.json.")
  @Nullable Path runResults;

  @Option(
      names = "--after",
      paramLabel = "TIME",
      description = "Take the runs that started from this UTC day, or this time with its offset.")
  @Nullable String after;

  @Option(
      names = "--query",
      split = ",",
      paramLabel = "ID",
      description = "Take the runs that these queries are part of, in any target.")
  Set<String> queries = Set.of();

  @Option(
      names = "--where",
      paramLabel = "LABEL=VALUE",
      description = "Choose among models of that name, as in target=prod. May be repeated.")
  List<String> where = List.of();

  @Option(
      names = "--fail-over",
      paramLabel = "PERCENT",
      description =
          "Exit with 4 if credits per run rose by more than this, and with 5 if the data cannot tell. It passes only with --after, --query or --run-results. Below 0, it demands a saving.")
  @Nullable String failOver;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runResults == null
        ? model == null
        : (model != null || after != null || !queries.isEmpty())) {
      throw common.misuse(
          "Give a MODEL, or else --run-results, which takes no --after or --query.");
    }
    Instant from = after == null ? null : common.read("--after", after, TIME);
    BigDecimal limit = failOver == null ? null : common.read("--fail-over", failOver, PERCENT);
    List<DbtResult> results = runResults == null ? List.of() : DbtRunResults.read(runResults);
    return DatabaseRepair.around(common, () -> compare(results, from, limit));
  }

  private int compare(List<DbtResult> results, @Nullable Instant from, @Nullable BigDecimal limit) {
    Configuration configuration = common.configuration();
    DataFolder folder = common.folder(configuration);
    CostGate comparison =
        model == null
            ? DbtRunComparison.of(
                folder.database(), configuration.pricesAndOwners(), results, where)
            : Comparison.of(
                folder.database(),
                configuration.pricesAndOwners(),
                new ComparisonRequest(model, where, from, queries));
    print(comparison.report(), folder);
    return limit == null ? ExitCode.OK : gate(comparison, limit);
  }

  private int gate(CostGate comparison, BigDecimal limit) {
    return switch (comparison.judge(limit)) {
      case PASSED -> ExitCode.OK;
      case EXCEEDED -> {
        common.err().println("Failed: credits per run are over the limit of " + limit + "%.");
        yield GateExitCodes.FAILED;
      }
      case UNDECIDED -> {
        common.err().println("Undecided: " + comparison.doubt().orElseThrow());
        yield GateExitCodes.UNDECIDED;
      }
    };
  }
}
