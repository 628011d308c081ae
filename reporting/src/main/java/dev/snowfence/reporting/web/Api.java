package dev.snowfence.reporting.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.web.data.ApiData;
import dev.snowfence.reporting.web.data.LatestDataTime;
import dev.snowfence.reporting.web.data.PageUrl;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.BooleanSupplier;

/** The data as JSON and CSV, printed as the command line prints it. */
record Api(ApiData data, BooleanSupplier simulated) implements WebServer.Routes {
  private static final String CSV = ".csv";
  private static final CharMatcher NOT_IN_HEADERS = CharMatcher.inRange(' ', '~').negate();

  @Override
  public void addTo(JavalinDefaultRoutingApi router) {
    router.get("/api", this::describe);
    router.get(ApiData.API + "{name}", this::answer);
  }

  private void describe(Context request) {
    LatestDataTime dataTime = data.dataTime();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("as_of", dataTime.isEmpty() ? null : dataTime.now().toString())
            .put("live", dataTime.isLive())
            .put("simulated", simulated.getAsBoolean());
    dataTime.notices().forEach(json.putArray("notices")::add);
    data.names().forEach(json.putArray("datasets")::add);
    send(request, json);
  }

  private void answer(Context request) {
    String file = request.pathParam("name");
    boolean csv = file.endsWith(CSV);
    String name = csv ? file.substring(0, file.length() - CSV.length()) : file;
    Report report = data.read(PageUrl.parse(ApiData.API + name, request.queryString()));
    for (String notice : data.notices()) {
      request.res().addHeader("Snowfence-Notice", NOT_IN_HEADERS.replaceFrom(notice, '?'));
    }
    request.contentType(csv ? "text/csv; charset=utf-8" : ContentType.JSON);
    if (csv) {
      request.header(Header.CONTENT_DISPOSITION, "attachment; filename=\"snowfence-" + file + "\"");
    }
    PrintWriter out = new PrintWriter(request.outputStream(), false, UTF_8);
    (csv ? OutputFormat.CSV : OutputFormat.JSON)
        .print(report, out, new PrintWriter(Writer.nullWriter()), 0);
  }

  static void refuse(Context request, String reason) {
    send(request, JsonNodeFactory.instance.objectNode().put("error", reason));
  }

  private static void send(Context request, ObjectNode json) {
    request.contentType(ContentType.JSON).result((json.toPrettyString() + "\n").getBytes(UTF_8));
  }
}
