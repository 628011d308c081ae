package dev.snowfence.reporting.web.view;

import static java.util.stream.Collectors.joining;

import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.web.data.ApiData;
import dev.snowfence.reporting.web.data.PageUrl;
import dev.snowfence.reporting.web.data.ReportRow;
import dev.snowfence.reporting.web.data.RowSelection;
import dev.snowfence.reporting.web.view.PageBlock.Link;
import dev.snowfence.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One answer of the API, which sorts and pages by the parameters ID.sort and ID.page. */
public final class HtmlTable implements PageBlock {
  /** A column's name, which leads to the table sorted by it. The order is as ARIA spells it. */
  public record Heading(String text, boolean number, String href, String order) {}

  /** A stretch of a row's bar, in percent of the longest. */
  public record BarSegment(Chart.SeriesStyle style, double start, double length) {}

  public final String id;
  public final PageUrl source;
  public final Report report;
  private final List<ReportRow> rows;
  private final PageUrl page;
  private final int pageNumber;
  private PageUrl linked;
  private List<ReportColumn> shown;
  private String title = "";
  private List<String> notes;
  private int pageRows = 50;
  private @Nullable Link more;
  private @Nullable Function<ReportRow, Map<Chart.SeriesStyle, Long>> bar;
  private long longestBar;

  public HtmlTable(ApiData data, PageUrl page, String id, PageUrl source) {
    this(data.read(source.without("sort")), page, id, source);
  }

  /** For an answer that has been read already. */
  public HtmlTable(Report unsorted, PageUrl page, String id, PageUrl source) {
    this.page = page;
    this.id = id;
    linked = page;
    pageNumber = page.count(id + ".page", 1_000_000).orElse(1);
    // Another filter may split the table otherwise, and take away the column that it was sorted by.
    this.source =
        Stream.concat(page.get(id + ".sort").stream(), source.get("sort").stream())
            .filter(keys -> RowSelection.canSort(unsorted, keys))
            .findFirst()
            .map(keys -> source.with("sort", keys))
            .orElse(source.without("sort"));
    report = RowSelection.sorted(unsorted, this.source.get("sort").orElse(""));
    rows = ReportRow.of(report);
    notes = report.notes();
    shown = report.shownColumns();
  }

  public HtmlTable titled(String text) {
    title = text;
    return this;
  }

  /** Of the columns that would be shown, keeps these. The CSV has them all. */
  public HtmlTable showing(List<String> names) {
    shown =
        names.stream().flatMap(name -> shown.stream().filter(c -> c.name().equals(name))).toList();
    return this;
  }

  public HtmlTable hiding(List<String> names) {
    shown = shown.stream().filter(column -> !names.contains(column.name())).toList();
    return this;
  }

  public HtmlTable pagedBy(int count) {
    pageRows = count;
    return this;
  }

  public HtmlTable linkingTo(Link link) {
    more = link;
    return this;
  }

  /** The rows' links keep this address's filters and period, rather than the page's. */
  public void linkingWithin(PageUrl address) {
    linked = address;
  }

  public HtmlTable withNotes(List<String> others) {
    notes = others;
    return this;
  }

  public HtmlTable whenEmpty(String note) {
    return rows.isEmpty() ? withNotes(List.of(note)) : this;
  }

  /** The parts of each row's bar, in order. */
  public HtmlTable withBars(Function<ReportRow, Map<Chart.SeriesStyle, Long>> parts) {
    bar = parts;
    longestBar =
        rows.stream()
            .mapToLong(row -> parts.apply(row).values().stream().mapToLong(n -> n).sum())
            .max()
            .orElse(0);
    return this;
  }

  public String title() {
    return title;
  }

  public Optional<Link> more() {
    return Optional.ofNullable(more);
  }

  public List<String> notes() {
    return notes.isEmpty() && rows.isEmpty() ? List.of("Nothing matches.") : notes;
  }

  public List<ReportRow> rows() {
    return rows;
  }

  public List<Heading> headings() {
    String sort = source.get("sort").orElse("").replaceFirst(",.*", "");
    List<Heading> headings = new ArrayList<>();
    for (ReportColumn column : inline()) {
      String up = column.name();
      String down = "-" + up;
      boolean largestFirst = column.content().isNumber() || column.content() == Content.TIME;
      String next = sort.equals(down) || (!sort.equals(up) && !largestFirst) ? up : down;
      headings.add(
          new Heading(
              CellRenderer.heading(column),
              column.content().isNumber(),
              page.without(id + ".page").with(id + ".sort", next) + "#" + id,
              sort.equals(up) ? "ascending" : sort.equals(down) ? "descending" : "none"));
    }
    return headings;
  }

  public List<ReportRow> rowsOfPage() {
    return rows.subList(first(), Math.min(rows.size(), first() + pageRows));
  }

  /** A page past the end, as when the data has shrunk, shows the last one. */
  private int first() {
    return Math.min(pageNumber - 1, Math.max(0, rows.size() - 1) / pageRows) * pageRows;
  }

  public List<CellRenderer.Cell> cells(ReportRow row) {
    CellRenderer cells = new CellRenderer(linked, row, shown);
    return inline().stream().map(cells::of).toList();
  }

  /** Tells a row from the others when the page is refreshed. */
  public String key(ReportRow row) {
    return Stream.of("id", "command_id", "incident_id", "account", "warehouse", "source", "scope")
        .filter(row::has)
        .map(row::text)
        .collect(joining(" "));
  }

  /** They go under their row, where they have room. */
  public List<CellRenderer.Cell> sentences(ReportRow row) {
    CellRenderer cells = new CellRenderer(page, row, shown);
    return columns(HtmlTable::isLong).stream()
        .filter(column -> !row.text(column.name()).isEmpty())
        .map(cells::of)
        .toList();
  }

  /** Over all pages. */
  public List<CellRenderer.Cell> totals() {
    return rows.size() > 1 && inline().stream().anyMatch(ReportColumn::totalled)
        ? inline().stream()
            .map(new CellRenderer(page, ReportRow.total(report), shown)::total)
            .toList()
        : List.of();
  }

  public String totalsHeading() {
    return rows.size() > pageRows ? "Total of all pages" : "Total";
  }

  public boolean hasBars() {
    return bar != null;
  }

  public List<BarSegment> bar(ReportRow row) {
    List<BarSegment> segments = new ArrayList<>();
    double start = 0;
    if (bar != null && longestBar > 0) {
      for (Map.Entry<Chart.SeriesStyle, Long> part : bar.apply(row).entrySet()) {
        double length = 100.0 * part.getValue() / longestBar;
        segments.add(new BarSegment(part.getKey(), start, length));
        start += length;
      }
    }
    return segments;
  }

  public String range() {
    String all = Text.count(rows.size(), "row");
    return rows.size() <= pageRows
        ? all
        : "%d–%d of %s".formatted(first() + 1, first() + rowsOfPage().size(), all);
  }

  public List<Link> pageLinks() {
    int current = first() / pageRows + 1;
    List<Link> pageLinks = new ArrayList<>();
    if (current > 1) {
      pageLinks.add(Link.to(page.with(id + ".page", current - 1) + "#" + id, "Previous"));
    }
    if (first() + pageRows < rows.size()) {
      pageLinks.add(Link.to(page.with(id + ".page", current + 1) + "#" + id, "Next"));
    }
    return pageLinks;
  }

  private List<ReportColumn> inline() {
    return columns(column -> !isLong(column));
  }

  private static boolean isLong(ReportColumn column) {
    return column.content() == Content.SENTENCE || column.content() == Content.CODE;
  }

  private List<ReportColumn> columns(Predicate<ReportColumn> which) {
    return shown.stream().filter(which).toList();
  }
}
