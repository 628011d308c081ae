package dev.snowfence.reporting.web.pages;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.web.act.Operation;
import dev.snowfence.reporting.web.data.ApiData;
import dev.snowfence.reporting.web.data.LatestDataTime;
import dev.snowfence.reporting.web.data.PageUrl;
import dev.snowfence.reporting.web.data.RecentBurn;
import dev.snowfence.reporting.web.data.ReportRow;
import dev.snowfence.reporting.web.view.AttentionLevel;
import dev.snowfence.reporting.web.view.Chart;
import dev.snowfence.reporting.web.view.Chart.SeriesStyle;
import dev.snowfence.reporting.web.view.HtmlTable;
import dev.snowfence.reporting.web.view.PageBlock;
import dev.snowfence.reporting.web.view.PageBlock.Figure;
import dev.snowfence.reporting.web.view.PageBlock.Link;
import dev.snowfence.reporting.web.view.PageText;
import dev.snowfence.reporting.web.view.WebPage;
import dev.snowfence.text.Text;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Answers "is anything burning now?". */
public record OverviewPage(ApiData data, LatestDataTime dataTime, PageUrl address) {
  private static final int FEW = 6;
  private static final String WAREHOUSES_ONLY = " Warehouses only.";
  private static final DateTimeFormatter MONTH =
      DateTimeFormatter.ofPattern("MMMM", Locale.ENGLISH);

  public WebPage page() {
    HtmlTable open =
        incidents(
                "open",
                PageUrl.api("incidents")
                    .with("column.state", "open")
                    .with("sort", "-excess_credits"))
            .titled("Open incidents")
            .withNotes(List.of());
    HtmlTable sources = table("sources", PageUrl.api("sources")).titled("Sources").pagedBy(2 * FEW);
    RecentBurn burn = data.burn(dataTime);
    HtmlTable warehouses =
        new HtmlTable(burn.byWarehouse(), address, "burn", PageUrl.api("burn"))
            .titled("Warehouses")
            .pagedBy(2 * FEW);
    HtmlTable budgets = table("budgets", PageUrl.api("budgets")).titled("Budgets").pagedBy(FEW);
    List<ReportRow> hours = ReportRow.of(burn.byHour());
    HtmlTable services = services();
    List<PageBlock> blocks = new ActionNotices(data).ofAll();
    blocks.add(OverviewStatus.of(dataTime, open.report, data.shortHistoryNotes()));
    blocks.add(Operation.buttons(List.of(Operation.STOP), "", ""));
    if (!open.rows().isEmpty()) {
      blocks.add(open);
    }
    blocks.add(
        new PageBlock.Figures(
            List.of(rate(warehouses.rows()), day(warehouses.rows()), month(services, budgets))));
    blocks.add(chart(hours));
    if (!services.rows().isEmpty()) {
      blocks.add(services);
    }
    if (!budgets.rows().isEmpty()) {
      blocks.add(budgets.withBars(OverviewPage::used).withNotes(List.of()));
    }
    HtmlTable resolved = resolvedIncidents();
    blocks.add(resolved.rows().isEmpty() ? movers() : new PageBlock.Pair(resolved, movers()));
    blocks.add(
        warehouses.withNotes(
            List.of(
                "Credits. Usual is the median of the same hours in the last four weeks. Where query credits stand in for the meter, the usual leaves out idle time too.")));
    blocks.add(sources);
    return new WebPage("Overview", "", blocks);
  }

  private HtmlTable table(String id, PageUrl source) {
    return new HtmlTable(data, address, id, source);
  }

  private HtmlTable incidents(String id, PageUrl source) {
    return table(id, source)
        .pagedBy(FEW)
        .showing(ReportPage.INCIDENT_COLUMNS)
        .hiding(List.of("state", "active_actions"));
  }

  private HtmlTable resolvedIncidents() {
    return incidents(
            "resolved",
            PageUrl.api("incidents").with("column.state", "resolved").with("sort", "-started_at"))
        .showing(List.of("culprit", "started_at", "excess_credits"))
        .titled("Resolved incidents")
        .linkingTo(Link.to("/incidents", "All incidents"))
        .withNotes(List.of());
  }

  private HtmlTable services() {
    return table("services", PageUrl.api("forecast").with("to", dataTime.lastDay()))
        .titled(MONTH.format(dataTime.lastDay()) + ", by service")
        .pagedBy(FEW)
        .linkingTo(Link.to("/bill", "The bill"));
  }

  private HtmlTable movers() {
    return table("movers", PageUrl.api("movers").with("top", FEW - 1))
        .showing(List.of("workload_name", "credits_after", "change_credits"))
        .titled("Top movers")
        .linkingTo(Link.to("/movers", "Why they moved"))
        .whenEmpty("This compares the last two weeks of queries, and there are not enough yet.");
  }

  private Figure rate(List<ReportRow> warehouses) {
    long running = warehouses.stream().filter(row -> row.number("credits_an_hour_now") > 0).count();
    String usual = usually(warehouses, "usual_hour");
    String lastHour = PageText.credits(sum(warehouses, "last_hour"));
    return warehouses.stream().anyMatch(row -> row.has("credits_an_hour_now"))
        ? new Figure(
            "Burning now",
            PageText.credits(sum(warehouses, "credits_an_hour_now")),
            "credits an hour",
            "%s running. Last hour %s. %s"
                .formatted(Text.count(running, "warehouse"), lastHour, usual),
            AttentionLevel.PLAIN)
        : Figure.credits("Last hour of data", lastHour, usual + WAREHOUSES_ONLY);
  }

  private Figure day(List<ReportRow> warehouses) {
    return Figure.credits(
        dataTime.isLive() ? "Last 24 hours" : "Last 24 hours of data",
        PageText.credits(sum(warehouses, "last_24_hours")),
        usually(warehouses, "usual_24_hours") + WAREHOUSES_ONLY);
  }

  private static String usually(List<ReportRow> warehouses, String column) {
    return warehouses.stream().anyMatch(row -> row.has(column))
        ? "Usually " + PageText.credits(sum(warehouses, column)) + "."
        : "Too little history to compare.";
  }

  private static long sum(List<ReportRow> rows, String column) {
    return rows.stream().mapToLong(row -> row.number(column)).sum();
  }

  /** Of the whole bill, as budgets are. */
  private Figure month(HtmlTable services, HtmlTable budgets) {
    ReportRow total = ReportRow.total(services.report);
    String remark =
        "Heading for %s. "
            .formatted(
                total.has("forecast_cost")
                    ? total.shown("forecast_cost")
                    : PageText.credits(total.number("forecast_credits")));
    ReportRow budget =
        budgets.rows().stream()
            .filter(
                row ->
                    row.text("scope").equals("all spend") && row.text("period").equals("monthly"))
            .findFirst()
            .orElse(null);
    return Figure.spend(
            MONTH.format(dataTime.lastDay()) + " so far, all spend",
            total,
            "spent_cost",
            "spent_credits")
        .adding(
            remark
                + (budget == null || !budget.has("used_percent")
                    ? "No budget for the month."
                    : "%s%% of its budget of %s."
                        .formatted(budget.shown("used_percent"), budget.shown("limit"))),
            budget == null ? AttentionLevel.PLAIN : AttentionLevel.of(budget.text("standing")));
  }

  private static Map<SeriesStyle, Long> used(ReportRow budget) {
    long percent = Math.min(100, budget.number("used_percent"));
    return ImmutableMap.of(
        percent < 100 ? SeriesStyle.SETTLED : SeriesStyle.OBSERVED,
        percent,
        SeriesStyle.IDLE,
        100 - percent);
  }

  private static Chart chart(List<ReportRow> hours) {
    return new Chart(
            "Warehouse credits an hour, against the usual",
            PageUrl.api("burn_hours"),
            UtcDays.HOUR_MS)
        .plot("Metered", SeriesStyle.SETTLED, Chart.sums(hours, "hour", "metered_credits"))
        .plot("Estimated", SeriesStyle.ESTIMATED, Chart.sums(hours, "hour", "estimated_credits"))
        .plot("Usual", SeriesStyle.EXPECTED, Chart.sums(hours, "hour", "usual_credits"))
        .linkingTo(PageUrl.of("/spend"));
  }
}
