package dev.snowfence.reporting.reports;

import dev.snowfence.reporting.advice.AdviceKind;
import dev.snowfence.reporting.advice.Advisor;
import dev.snowfence.reporting.advice.Exemption;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.Ownership;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.reporting.findings.Findings;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.TextSearch;
import dev.snowfence.reporting.reports.costs.QuerySearch;
import dev.snowfence.reporting.reports.operations.AdviceReport;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.PricesAndOwners;
import dev.snowfence.reporting.tables.ReportNotices;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** Answers from the database alone, each from one snapshot of it. */
public final class Reports {
  private static final String HOW_TO_START =
      " Load exports with `snowfence import PATH`, connect an account with `snowfence run`, or try"
          + " `snowfence demo --data-dir snowfence-demo`. If `run` has just started, wait for its first poll.";

  /** These do not rest on the stored hours, or say themselves where their data starts. */
  private static final Set<ReportName> HAVE_OWN_PERIOD =
      Set.of(ReportName.ACTIONS, ReportName.BILL, ReportName.FORECAST);

  private final Database database;
  private final PricesAndOwners pricesAndOwners;
  private final InstantSource clock;
  private final Findings findings;
  private final List<Exemption> exemptions;

  /** A report, with what fails its gate and what could not be judged. */
  public record Gated(Report report, List<String> failures, List<String> doubts) {}

  public Reports(
      Database database,
      PricesAndOwners pricesAndOwners,
      FindingSettings settings,
      List<Exemption> exemptions,
      InstantSource clock) {
    this.exemptions = exemptions;
    this.database = database;
    this.pricesAndOwners = pricesAndOwners;
    this.clock = clock;
    findings = new Findings(database, pricesAndOwners, settings, clock);
  }

  /** Throws BadRequestException for an option that the report cannot apply. */
  public Report run(ReportName name, ReportRequest options) {
    // Only chargeback knows further labels, and it checks them itself.
    ReportRequest ofDimensions =
        name == ReportName.CHARGEBACK ? options.withoutOtherLabels() : options;
    name.check(ofDimensions);
    return database.read(
        session -> {
          Report report =
              name.read(input(session, options))
                  .withNotes(ReportNotices.read(session))
                  .withNotes(ofExpiredDetail(session, name, ofDimensions));
          if (report.rows().isEmpty() && report.notes().isEmpty()) {
            return report.withNote(hint(session, name, options));
          }
          return HAVE_OWN_PERIOD.contains(name)
              ? report
              : noteLateStarts(session, report, ofDimensions.filter());
        });
  }

  /** As {@link #run}, with the rows that hold the text even if they are not among the top few. */
  public Report runForSearch(ReportName name, ReportRequest options, TextSearch search) {
    return run(
        name,
        switch (name) {
          case QUERIES, PATTERNS -> {
            Dimension unit = name == ReportName.QUERIES ? Dimension.QUERY : Dimension.PATTERN;
            yield database.read(
                session -> QuerySearch.narrow(input(session, options), unit, search));
          }
          case MOVERS, WASTE ->
              new ReportRequest(
                  options.by(), options.from(), options.to(), options.where(), Integer.MAX_VALUE);
          default -> options;
        });
  }

  private static List<String> ofExpiredDetail(
      DatabaseSession session, ReportName name, ReportRequest request) {
    if (!name.readsQueries(request)) {
      return List.of();
    }
    SpendFilter filter = request.filter();
    // With no start, advice reads the last month, and the others all that there is.
    boolean fromTheStart = name != ReportName.ADVICE && filter.covers(Long.MIN_VALUE);
    return ReportNotices.ofExpiredDetail(
        session,
        (account, horizonMs) ->
            filter.accepts(Dimension.ACCOUNT, account)
                && (fromTheStart || filter.startsBefore(horizonMs)));
  }

  /** A period may begin before an export does, or before the days that a backfill has reached. */
  private static Report noteLateStarts(DatabaseSession session, Report report, SpendFilter filter) {
    for (StoredHourRange stored : StoredHourRange.read(session)) {
      LocalDate first = UtcDays.of(stored.firstMs());
      if (filter.accepts(Dimension.ACCOUNT, stored.account())
          && filter.startsBefore(UtcDays.start(first))) {
        report =
            report.withNote(
                "The data of account %s starts on %s, so earlier days are left out. To load them, import older exports or raise polling.backfill_days."
                    .formatted(stored.account(), first));
      }
    }
    return report;
  }

  /** The advice report as a gate, which judges every row, whatever {@code --top} shows. */
  public Gated gate(ReportName name, ReportRequest request, List<AdviceKind> failOn) {
    if (name != ReportName.ADVICE) {
      throw new BadRequestException(
          "The %s report takes no --fail-on. Only advice does.".formatted(name));
    }
    name.check(request);
    return database.read(
        session -> {
          ReportInput input = input(session, request);
          Advisor advisor = input.advisor();
          // A gate must not pass on figures that are not whole.
          List<String> doubts = new ArrayList<>(advisor.doubts(failOn));
          doubts.addAll(ReportNotices.read(session));
          doubts.addAll(ofExpiredDetail(session, name, request));
          return new Gated(AdviceReport.of(advisor, input), advisor.failures(failOn), doubts);
        });
  }

  private ReportInput input(DatabaseSession session, ReportRequest options) {
    return new ReportInput(
        session,
        options,
        new Ownership(session, pricesAndOwners.owners()),
        pricesAndOwners.priceList(session),
        findings,
        exemptions,
        UtcDays.of(clock.millis()));
  }

  /**
   * The share, from 0 to 1, of an account's query credits on those days that has a workload more
   * telling than a user. Empty when there are none.
   */
  public static OptionalDouble labelledShare(
      Database database, String account, LocalDate from, LocalDate to) {
    Sql sums =
        Sql.of(
                "SELECT SUM(CASE WHEN workload_kind IN ('USER', 'NONE') THEN 0 ELSE nanocredits"
                    + " END), SUM(nanocredits) FROM hourly_costs JOIN label_sets ON id = label_set"
                    + " WHERE account = ? AND",
                account)
            .then(SpendFilter.of(from, to, List.of()).onHours());
    return database
        .read(session -> session.list(sums, row -> share(row.getLong(1), row.getLong(2))))
        .get(0);
  }

  private static OptionalDouble share(long part, long whole) {
    return whole == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) part / whole);
  }

  private String hint(DatabaseSession session, ReportName name, ReportRequest request) {
    if (!database.exists()) {
      return "There is no database at " + database + " yet." + HOW_TO_START;
    }
    if (!session.exists(Sql.of("SELECT 1 FROM warehouse_hours"))) {
      return "There is no usage data yet." + HOW_TO_START;
    }
    if (request.isFiltered()) {
      return ("Nothing matches. The data runs from %s to %s, and values must match exactly:"
              + " `snowfence report costs --by DIMENSION` lists them.")
          .formatted(StoredHourRange.firstDay(session), StoredHourRange.lastDay(session));
    }
    return name.whenEmpty();
  }
}
