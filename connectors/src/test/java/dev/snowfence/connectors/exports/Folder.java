package dev.snowfence.connectors.exports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowfence.connectors.exports.csv.RejectedRow;
import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.events.UsageEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A folder of exports that a test fills and then reads. */
record Folder(Path path) {
  static final Instant NOW = Instant.parse("2026-12-01T00:00:00Z");
  static final RowReader READER =
      new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST);
  static final String METER = "WAREHOUSE_NAME,START_TIME,CREDITS_USED_COMPUTE\n";

  record Result(List<UsageEvent> events, ImportSummary summary) {
    List<Object> facts() {
      return events.stream().map(UsageEvent::getFact).toList();
    }

    List<String> rejections() {
      return summary.rejections().stream().map(RejectedRow::message).toList();
    }
  }

  Folder with(String name, String text) throws IOException {
    return with(name, text.getBytes(UTF_8));
  }

  Folder with(String name, byte[] bytes) throws IOException {
    Files.write(path.resolve(name), bytes);
    return this;
  }

  Result read() {
    return readIn(null);
  }

  Result readIn(String zone) {
    List<UsageEvent> events = new ArrayList<>();
    Exports exports = Exports.open(List.of(path), zone == null ? null : ZoneId.of(zone));
    return new Result(
        events, exports.read(READER, "default", "import-1", NOW, events::add, progress -> {}));
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
