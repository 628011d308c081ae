package dev.snowfence.reporting.web.data;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Range;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionStatus;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.findings.ShortHistoryNotes;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.TextSearch;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.reports.operations.StoredActions;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.tables.ReportNotices;
import io.javalin.http.NotFoundResponse;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the API's addresses. Pages ask it too, so the API has all that they show. */
public final class ApiData {
  public static final String API = "/api/";

  /**
   * With {@link #MOST_CONCURRENT_READS}, keeps readers from exhausting the heap that the other
   * roles share.
   */
  private static final int MOST_TOP = 10_000;

  private static final int MOST_CONCURRENT_READS = 2;
  private static final ImmutableSet<String> OPTIONS = ImmutableSet.of("from", "to", "by", "top");

  private final Map<String, BiFunction<ReportRequest, PageUrl, Report>> datasets =
      new LinkedHashMap<>();
  private final Semaphore permits = new Semaphore(MOST_CONCURRENT_READS, true);
  private final Supplier<Database> database;
  private final InstantSource clock;

  public ApiData(Supplier<Database> database, Supplier<Reports> reports, InstantSource clock) {
    this.database = database;
    this.clock = clock;
    for (ReportName name : ReportName.values()) {
      datasets.put(
          name.toString(), (request, address) -> report(reports.get(), name, request, address));
    }
    datasets.put(
        "usage", (request, address) -> UsageOverTime.read(database.get(), reports.get(), request));
    datasets.put(
        "trail",
        (request, address) -> database.get().read(session -> ActivityLog.read(session, request)));
    unfiltered("incident_hours", (session, dataTime) -> IncidentHours.read(session));
    unfiltered("burn", (session, dataTime) -> new RecentBurn(session, dataTime).byWarehouse());
    unfiltered("burn_hours", (session, dataTime) -> new RecentBurn(session, dataTime).byHour());
    unfiltered("sources", SourceFreshness::read);
  }

  private static Report report(
      Reports reports, ReportName name, ReportRequest request, PageUrl address) {
    return address
        .get("find")
        .filter(text -> request.top() == null)
        .map(text -> reports.runForSearch(name, request, new TextSearch(text)))
        .orElseGet(() -> reports.run(name, request));
  }

  private void unfiltered(
      String name, BiFunction<DatabaseSession, LatestDataTime, Report> reading) {
    datasets.put(
        name,
        (request, address) -> {
          if (!request.equals(ReportRequest.EVERYTHING)) {
            throw new BadRequestException(name + " takes only sort, find and column.NAME.");
          }
          return database
              .get()
              .read(session -> reading.apply(session, LatestDataTime.read(session, clock)));
        });
  }

  public Set<String> names() {
    return datasets.keySet();
  }

  /** A request's address, with the labels that it only refers to. */
  public PageUrl address(String path, @Nullable String query) {
    PageUrl address = PageUrl.of(path);
    for (Map.Entry<String, String> one : PageUrl.parse(path, query).parameters().entries()) {
      address =
          address.plus(
              one.getKey(), LabelReferences.resolve(database.get(), one.getKey(), one.getValue()));
    }
    return address;
  }

  /** From the first day with any usage, to the last or to the latest poll. Empty with no usage. */
  public Optional<Range<LocalDate>> days(LatestDataTime dataTime) {
    return database
        .get()
        .read(StoredHourRange::daysOfBill)
        .map(days -> dataTime.isEmpty() ? days : days.span(Range.singleton(dataTime.lastDay())));
  }

  public LatestDataTime dataTime() {
    return database.get().read(session -> LatestDataTime.read(session, clock));
  }

  /** The datasets burn and burn_hours, from one reading. */
  public RecentBurn burn(LatestDataTime dataTime) {
    return withPermit(() -> database.get().read(session -> new RecentBurn(session, dataTime)));
  }

  /** How an incident's commands stand, oldest first. */
  public List<ActionStatus> statuses(String incidentId) {
    return database
        .get()
        .read(session -> StoredActions.statuses(session, incidentId, clock.instant()));
  }

  /** The stop that is in force in each account that has one. */
  public List<ActionRecord> stops() {
    return database.get().read(StoredActions::stops);
  }

  /** A note for each account with too little history to judge. */
  public List<String> shortHistoryNotes() {
    return database.get().read(ShortHistoryNotes::ofMissedSpikes);
  }

  /** Throws BadRequestException for a parameter that it would have to ignore. */
  public Report read(PageUrl address) {
    BiFunction<ReportRequest, PageUrl, Report> dataset =
        datasets.get(address.path().substring(API.length()));
    if (dataset == null) {
      throw new NotFoundResponse("The API has: " + String.join(", ", names()) + ".");
    }
    ReportRequest request = request(address);
    return withPermit(
        () -> withoutNotices(RowSelection.of(dataset.apply(request, address), address)));
  }

  private <T> T withPermit(Supplier<T> reading) {
    permits.acquireUninterruptibly();
    try {
      return reading.get();
    } finally {
      permits.release();
    }
  }

  /** A page says them once, above all its tables. */
  private Report withoutNotices(Report report) {
    if (report.notes().isEmpty()) {
      return report;
    }
    List<String> notes = new ArrayList<>(report.notes());
    notes.removeAll(notices());
    return new Report(report.columns(), report.rows(), notes);
  }

  public List<String> notices() {
    return database.get().read(ReportNotices::read);
  }

  public List<ReportRow> rows(PageUrl address) {
    return ReportRow.of(read(address));
  }

  private static ReportRequest request(PageUrl address) {
    for (String name : address.parameters().keySet()) {
      if (!OPTIONS.contains(name) && !PageUrl.isDimension(name) && !RowSelection.takes(name)) {
        throw new BadRequestException(
            "'%s' is not a parameter. Use a dimension such as warehouse, or one of: from, to, by, top, sort, find, column.NAME."
                .formatted(name));
      }
    }
    List<String> by =
        Splitter.on(',')
            .omitEmptyStrings()
            .splitToList(String.join(",", address.parameters().get("by")));
    if (by.stream().anyMatch(word -> word.strip().equalsIgnoreCase("query"))) {
      throw new BadRequestException(
          "Every query at once is too much to serve. Ask for queries, or run `snowfence report costs --by query`.");
    }
    return new ReportRequest(
        by,
        address.day("from").orElse(null),
        address.day("to").orElse(null),
        address.keeping(PageUrl::isDimension).parameters().entries().stream()
            .map(filter -> filter.getKey() + "=" + filter.getValue())
            .toList(),
        address.count("top", MOST_TOP).orElse(null));
  }
}
