package dev.snowfence.reporting.web;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.http.Visitor;
import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.web.act.ActionPages;
import dev.snowfence.reporting.web.act.Controls;
import dev.snowfence.reporting.web.data.ApiData;
import dev.snowfence.reporting.web.data.LatestDataTime;
import dev.snowfence.reporting.web.data.PageUrl;
import dev.snowfence.reporting.web.pages.IncidentPage;
import dev.snowfence.reporting.web.pages.Menu;
import dev.snowfence.reporting.web.pages.QueryPage;
import dev.snowfence.reporting.web.view.AttentionLevel;
import dev.snowfence.reporting.web.view.PageBlock;
import dev.snowfence.reporting.web.view.PageFrame;
import dev.snowfence.reporting.web.view.PageText;
import dev.snowfence.reporting.web.view.WebPage;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.EndpointNotFound;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The pages and their API. They read the database alone, and act only through the controls. */
public final class Dashboard implements WebServer.Routes {
  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
  private final Assets assets = new Assets();
  private final Menu menu = new Menu();
  private final ApiData data;
  private final ApiData dataUntilVisited;
  private final BooleanSupplier simulated;
  private final Controls controls;
  private volatile boolean visited;

  /** Asks each time, since real data, perhaps in another database, may replace the demo's. */
  public Dashboard(
      Supplier<Database> database,
      Supplier<Reports> reports,
      InstantSource clock,
      BooleanSupplier simulated,
      Controls controls) {
    data = new ApiData(database, reports, clock);
    dataUntilVisited =
        new ApiData(
            () -> {
              if (visited) {
                throw new CancellationException();
              }
              return database.get();
            },
            reports,
            clock);
    this.simulated = simulated;
    this.controls = controls;
  }

  @Override
  public void addTo(JavalinDefaultRoutingApi router) {
    assets.addTo(router);
    new Api(data, simulated).addTo(router);
    new ActionPages(data, controls, (request, page) -> render(request, plainFrame(), page))
        .addTo(router);
    for (Menu.Entry entry : menu.entries()) {
      router.get(entry.path(), request -> show(request, entry.factory()));
    }
    router.get(
        "/incidents/{id}",
        request ->
            show(
                request,
                (all, dataTime, address) ->
                    new IncidentPage(all, dataTime, address, request.pathParam("id")).page()));
    router.get(
        "/queries/{id}",
        request ->
            show(
                request,
                (all, dataTime, address) ->
                    new QueryPage(all, address, request.pathParam("id")).page()));
    router.exception(
        BadRequestException.class, (e, request) -> refuse(request, HttpStatus.BAD_REQUEST, e));
    router.exception(
        HttpResponseException.class,
        (e, request) -> refuse(request, HttpStatus.forStatus(e.getStatus()), e));
    router.exception(
        DatabaseException.class,
        (e, request) -> refuse(request, HttpStatus.SERVICE_UNAVAILABLE, e));
  }

  /** Makes the overview once, which spares the first reader the wait for a cold JVM. */
  public void warmUp() {
    try {
      WebPage page =
          menu.entries().get(0).factory().page(dataUntilVisited, data.dataTime(), PageUrl.of("/"));
      html(plainFrame(), page, Optional.empty());
    } catch (CancellationException e) {
      // A reader has come, and needs the cores.
    } catch (DatabaseException e) {
      LoggerFactory.getLogger(Dashboard.class).warn(e.getMessage());
    }
  }

  private void show(Context request, Menu.PageFactory factory) {
    visited = true;
    String path = request.path();
    PageUrl address = data.address(path, request.queryString()).withPeriodInOrder();
    LatestDataTime dataTime = data.dataTime();
    WebPage page = withNotices(factory.page(data, dataTime, address), dataTime.notices());
    boolean refreshes = Menu.refreshes(path);
    String warning = Api.warning(dataTime, simulated.getAsBoolean());
    boolean live = refreshes && warning == null && dataTime.isLive();
    render(
        request,
        new PageFrame(
            menu.links(address),
            live ? "Live, read " + dataTime.age(dataTime.now()) : status(dataTime, refreshes),
            live
                ? AttentionLevel.GOOD
                : warning == null ? AttentionLevel.PLAIN : AttentionLevel.WARNING,
            nullToEmpty(warning),
            refreshes,
            assets.version()),
        page);
  }

  private static WebPage withNotices(WebPage page, List<String> notices) {
    List<PageBlock> blocks = new ArrayList<>(page.blocks());
    if (!notices.isEmpty()) {
      blocks.add(
          0,
          new PageBlock.Verdict(
              AttentionLevel.WARNING, "These figures are not final", notices, List.of()));
    }
    return new WebPage(page.title(), page.description(), blocks);
  }

  /** An age would soon be wrong on a page that does not refresh. */
  private String status(LatestDataTime dataTime, boolean refreshes) {
    if (dataTime.isEmpty()) {
      return "No data yet";
    }
    return "%s up to %s%s"
        .formatted(
            simulated.getAsBoolean() ? "Simulated data" : "Data",
            PageText.time(dataTime.now()),
            refreshes ? ", " + dataTime.age(dataTime.now()) : "");
  }

  private void refuse(Context request, HttpStatus status, Exception fault) {
    String reason =
        fault instanceof EndpointNotFound
            ? "There is nothing at this address. Check it for a typing mistake."
            : String.valueOf(fault.getMessage());
    request.status(status);
    if (request.path().startsWith("/api")) {
      Api.refuse(request, String.join("", PageText.pieces(reason)));
      return;
    }
    List<PageBlock.Link> links = new ArrayList<>();
    if (status == HttpStatus.BAD_REQUEST && menu.has(request.path())) {
      links.add(PageBlock.Link.to(request.path(), "Clear the filters"));
    }
    links.add(PageBlock.Link.to("/", "Go to the overview"));
    PageBlock verdict =
        new PageBlock.Verdict(
            AttentionLevel.WARNING, "This page cannot be shown", List.of(reason), links);
    render(request, plainFrame(), new WebPage(status.getMessage(), "", List.of(verdict)));
  }

  private PageFrame plainFrame() {
    return new PageFrame(
        menu.links(PageUrl.of("")), "", AttentionLevel.PLAIN, "", false, assets.version());
  }

  private void render(Context request, PageFrame frame, WebPage page) {
    String html = html(frame, page, Visitor.of(request));
    request.contentType("text/html; charset=utf-8").result(html.getBytes(UTF_8));
  }

  private String html(PageFrame frame, WebPage page, Optional<Visitor> visitor) {
    StringOutput html = new StringOutput();
    templates.render(
        "page.jte", Map.<String, Object>of("frame", frame, "page", page, "visitor", visitor), html);
    return html.toString();
  }
}
