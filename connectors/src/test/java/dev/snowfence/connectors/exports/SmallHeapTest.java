package dev.snowfence.connectors.exports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Shapes that would be quadratic, recursive or vast, read by a process with 64 MB of heap. */
@Timeout(120)
class SmallHeapTest {
  private static final String QUERIES =
      "QUERY_ID,WAREHOUSE_NAME,WAREHOUSE_SIZE,END_TIME,EXECUTION_TIME,QUERY_TAG,QUERY_TEXT\n";

  @Test
  @Tag("slow")
  void rowsJustBelowTheLimitsLoadAndThosePastThemAreRefused(@TempDir Path path) throws Exception {
    StringBuilder rows = new StringBuilder(QUERIES);
    for (int length : List.of(95_000, 900_000)) {
      for (String shape : shapes(length)) {
        rows.append(row(shape, "/*" + shape + "*/"));
      }
    }
    new Folder(path)
        .with("shapes.csv", rows.toString())
        .with("field.csv", QUERIES + row("", "x".repeat(3_000_000)))
        .with("bomb.csv.gz", Folder.gzip(QUERIES + (" ".repeat(1 << 20) + "\n").repeat(40)));

    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                path.toString())
            .redirectErrorStream(true)
            .start();
    try {
      reader.waitFor();
      assertThat(new String(reader.getInputStream().readAllBytes(), UTF_8))
          .contains("{QUERY_HISTORY=16}, 2 rejected");
    } finally {
      reader.destroyForcibly();
    }
  }

  public static void main(String[] arguments) {
    ImportSummary summary =
        Exports.open(List.of(Path.of(arguments[0])), null)
            .read(Folder.READER, "default", "import-1", Folder.NOW, event -> {}, progress -> {});
    System.out.println(summary.rows() + ", " + summary.rejectedRows() + " rejected");
  }

  private static List<String> shapes(int length) {
    String keys =
        IntStream.range(0, length / 20).mapToObj("\"%x\":1"::formatted).collect(joining(","));
    int depth = 1 + length / 100_000;
    return List.of(
        wrappedAgainAndAgain(length),
        ("{\"" + "k".repeat(45_000) + "\":").repeat(depth) + "{" + keys + "}".repeat(depth + 1),
        "{\"" + "k".repeat(190) + "\":{" + keys + "}}",
        "{\"a\":" + "[".repeat(length / 2) + "]".repeat(length / 2) + "}",
        "{\"app\":\"dbt\",\"runner\":\"" + "a__".repeat(length / 3) + "\"}",
        "a;".repeat(length / 2),
        "a='%41',".repeat(length / 8),
        "*//*".repeat(length / 4));
  }

  private static String wrappedAgainAndAgain(int length) {
    String tag = "x";
    while (tag.length() < length) {
      tag = "{\"own_tag\":\"" + tag.replace("\\", "\\u005c").replace("\"", "\\u0022") + "\"}";
    }
    return tag;
  }

  private static String row(String tag, String text) {
    return "q,ETL,Small,2026-10-20 10:00:00 Z,5,\"%s\",\"%s\"\n"
        .formatted(tag.replace("\"", "\"\""), text.replace("\"", "\"\""));
  }
}
