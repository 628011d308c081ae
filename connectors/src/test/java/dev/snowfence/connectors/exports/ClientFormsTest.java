package dev.snowfence.connectors.exports;

import static dev.snowfence.connectors.exports.Folder.METER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.QueryRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Snowflake's clients write when they are not asked for plain CSV. */
class ClientFormsTest {
  private static final String EXPORT = METER + "ETL,2026-10-20 10:00:00 Z,2\n";
  private static final MeterRow HOUR =
      new MeterRow(Instant.parse("2026-10-20T10:00:00Z"), 2 * Credits.ONE, 0L, null);
  private Folder folder;

  @BeforeEach
  void useFolder(@TempDir Path path) {
    folder = new Folder(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT warehouse_id, warehouse_name, start_time, credits_used_compute, end_time FROM m;",
        "ann#ETL@(no database).(no schema)>select 1, start_time, credits_used_compute, x from m",
        """
        ALTER SESSION SET TIMEZONE = 'UTC';
        "status"
        "Statement executed successfully."
        1 Row(s) produced. Time Elapsed: 0.1s
        -- The meter, by hour
        SELECT
          warehouse_name, start_time,

          end_time, credits_used_compute
          , start_time, credits_used_compute
        FROM snowflake.account_usage.warehouse_metering_history
        WHERE start_time >= DATEADD(day, -35, '2026-10-20 10:00:00')
        ORDER BY 1, start_time, credits_used_compute""",
        "Select warehouses,,"
      })
  void anEchoedStatementIsNeitherAHeaderNorARow(String echo) throws IOException {
    String output = "* SnowSQL * v1.3.2\nType SQL statements or !help\n" + echo + "\n" + EXPORT;

    Folder.Result result = folder.with("m.csv", output + output + "Goodbye!\n").read();

    assertThat(result.rejections()).isEmpty();
    assertThat(result.facts()).containsExactly(HOUR, HOUR);
  }

  @Test
  void snowSqlsBoxIsReadWithItsBarsQuotesAndLineBreaks() throws IOException {
    folder.with(
        "box.csv",
        """
        * SnowSQL * v1.3.2
        Type SQL statements or !help
        +----------+-------------------------------------+----------------+----------------+-----------------------+----------------+
        | QUERY_ID | QUERY_TEXT                          | WAREHOUSE_NAME | WAREHOUSE_SIZE | END_TIME              | EXECUTION_TIME |
        |----------+-------------------------------------+----------------+----------------+-----------------------+----------------|
        | q1       | select a ||"b                       | ETL            | Small          | 2026-10-20 10:00:00 Z |              5 |
        |          |                                     |                |                |                       |                |
        |          | from t -- x | y                     |                |                |                       |                |
        |          | /* {"node_id":"model.shop.carts"} */|                |                |                       |                |
        | q2       | NULL                                | ETL            | Small          | 2026-10-20 10:00:00 Z |              7 |
        +----------+-------------------------------------+----------------+----------------+-----------------------+----------------+
        2 Row(s) produced. Time Elapsed: 0.2s
        +----------------+-----------------------+----------------------+
        | WAREHOUSE_NAME | START_TIME            | CREDITS_USED_COMPUTE |
        |----------------+-----------------------+----------------------|
        | ETL            | 2026-10-20 10:00:00 Z |                2.000 |
        +----------------+-----------------------+----------------------+
        1 Row(s) produced. Time Elapsed: 0.2s
        Goodbye!
        """
            .replace("\"b ", "\"b\""));

    Folder.Result result = folder.read();

    assertThat(result.rejections()).isEmpty();
    assertThat(result.facts())
        .satisfiesExactly(
            first -> assertThat(((QueryRow) first).getLabels().getModel()).isEqualTo("carts"),
            second -> assertThat(((QueryRow) second).getExecutionMs()).isEqualTo(7),
            meter -> assertThat(meter).isEqualTo(HOUR));
  }

  static List<Arguments> otherFormats() throws IOException {
    String json = "[\n  {\"WAREHOUSE_NAME\": \"ETL\"}\n]";
    String tar = "m.csv" + "\0".repeat(252) + "ustar\u000000" + "\0".repeat(247) + EXPORT;
    return List.of(
        arguments(zip("[Content_Types].xml"), "is a spreadsheet", "save each sheet as CSV"),
        arguments("\u00d0\u00cf\u0011\u00e0".getBytes(ISO_8859_1), "is a spreadsheet", "as CSV"),
        arguments(zip("m.csv"), "is a zip archive", "unpack it"),
        arguments(Folder.gzip(tar), "is a tar archive", "unpack it"),
        arguments("BZh91AY&SY".getBytes(UTF_8), "is compressed with bzip2", "unpack it"),
        arguments("PAR1\u0015\0PAR1".getBytes(UTF_8), "is a Parquet file", "TYPE = CSV"),
        arguments(json.getBytes(UTF_16), "is a JSON file", "--format CSV"),
        arguments(Folder.gzip("{\"NAME\":\"a\"}\n{}"), "is a JSON file", "--format CSV"));
  }

  @ParameterizedTest
  @MethodSource("otherFormats")
  void aFileOfAnotherFormatIsToldByItsContent(byte[] file, String format, String remedy)
      throws IOException {
    folder.with("a.bin", file).with("b.csv", file).with("c.csv", EXPORT);

    assertThat(folder.read().summary().skipped())
        .hasSize(2)
        .allSatisfy(skipped -> assertThat(skipped).contains(format, remedy));
    assertThatThrownBy(() -> Exports.open(List.of(folder.path().resolve("a.bin")), null))
        .hasMessageContainingAll(format, "only CSV or TSV is read", remedy);
  }

  private static byte[] zip(String entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(EXPORT.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
