package dev.snowfence.connectors.exports;

import static dev.snowfence.connectors.exports.Folder.METER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.snowfence.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadExportsTest {
  private static final String HOUR = "ETL,2026-10-20 10:00:00 Z,1\n";
  private static final String QUERIES =
      "QUERY_ID,START_TIME,END_TIME,EXECUTION_TIME,EXECUTION_STATUS,WAREHOUSE_NAME,WAREHOUSE_SIZE\n";
  private static final String QUERY = "q,,2026-10-20 10:00:00 Z,5,SUCCESS,ETL,Small\n";

  private Folder folder;

  @BeforeEach
  void useFolder(@TempDir Path path) {
    folder = new Folder(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ,,2026-10-20 10:00:00 Z,5, | QUERY_ID is empty
          q,2026-10-20 11:00:00 Z,2026-10-20 10:00:00 Z,5, | before the start
          q,2026-10-01 10:00:00 Z,2026-10-20 10:00:00 Z,5, | than a query can run
          q,,2026-10-20 10:00:00 Z,999999999999, | longer than a query can run
          q,,2026-12-02 00:00:01 Z,5, | more than a day in the future
          q,,1999-10-20 10:00:00 Z,5, | before Snowflake existed
          q,,2026-10-20 10:00:00 Z,-5, | EXECUTION_TIME is -5, but cannot be negative
          q,,2026-10-20 10:00:00 Z,1e999, | out of range
          q,,2026-10-20 10:00:00 Z,#DIV/0!, | is '#DIV/0!', which is not a number
          q,,2026-10-20 10:00:00 Z,select salary from staff, | is text, which is not a number
          q,,41:15.0,5, | END_TIME is '41:15.0': a spreadsheet cut it
          q,,2026-10-20 10:00 Z,5, | estimates need the seconds
          q,,2026-10-20 10:00:00,5, | give --timezone
          q,2026-11-30 10:00:00 Z,1970-01-01 00:00:00 Z,0,RUNNING | shows no end
          q,"stray"quote | has 4 fields where the header has 7
          """)
  void aBadRowIsReportedAndTheRestLoad(String row, String reason) throws IOException {
    folder.with("q.csv", QUERIES + QUERY + row + ",ETL,Small\n" + QUERY);

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(2);
    assertThat(result.rejections()).singleElement().asString().contains("q.csv, line 3: ", reason);
  }

  @Test
  void manyBadRowsAreCountedButNotAllListed() throws IOException {
    ImportSummary summary =
        folder.with("m.csv", METER + "ETL,2026-10-20 10:30:00 Z,1\n".repeat(250)).read().summary();

    assertThat(summary.rejectedRows()).isEqualTo(250);
    assertThat(summary.rejections()).hasSize(100);
  }

  @Test
  void aNameInAnotherEncodingIsNotStoredGarbled() throws IOException {
    folder.with("m.csv", (METER + HOUR.replace("ETL", "CAFÉ")).getBytes(ISO_8859_1));

    assertThat(folder.read().rejections()).singleElement().asString().contains("CSV UTF-8");
  }

  @Test
  void everyObstacleIsNamedBeforeAnythingIsRead() throws IOException {
    folder
        .with("a.csv", METER + HOUR)
        .with("b.csv", METER + HOUR.replace(" Z", ""))
        .with("c.csv", QUERIES.replace(",WAREHOUSE_SIZE", ""))
        .with("d.csv", "2026-10-20 10:00:00 Z,2026-10-20 11:00:00 Z,ETL,1\n")
        .with("e.csv", "start_time," + METER);

    assertThatThrownBy(() -> Exports.open(List.of(folder.path(), Path.of("nowhere")), null))
        .isInstanceOf(UserError.class)
        .hasMessageContainingAll(
            "b.csv, line 2: START_TIME is '2026-10-20 10:00:00', with no UTC offset; give --timezone",
            "c.csv is an export of QUERY_HISTORY, but lacks WAREHOUSE_SIZE",
            "d.csv begins with data, not with column names; export it again with HEADER = TRUE",
            "e.csv is an export of WAREHOUSE_METERING_HISTORY, but has START_TIME more than once",
            "nowhere does not exist");
  }

  @Test
  void besideAttributionQueriesNeedNoSize() throws IOException {
    folder
        .with("a.csv", "QUERY_ID,WAREHOUSE_NAME,START_TIME,CREDITS_ATTRIBUTED_COMPUTE\n")
        .with("q.csv", QUERIES.replace(",WAREHOUSE_SIZE", "") + QUERY.replace(",Small", ""));

    assertThat(folder.read().events()).hasSize(1);
  }

  @Test
  void otherFilesInAFolderAreListedButOneThatWasNamedIsAnError() throws IOException {
    folder
        .with("empty.csv", "")
        .with("meter.tsv.GZ", Folder.gzip((METER + HOUR).replace(',', '\t')))
        .with("notes.txt", METER + HOUR)
        .with("services.csv", "ACCOUNT_NAME,SERVICE_TYPE,USAGE_DATE,CREDITS_USED_COMPUTE\n");

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(1);
    assertThat(result.summary().skipped())
        .extracting(skipped -> skipped.replaceFirst(".*/(\\w+\\.\\w+) (is|has) .*", "$1"))
        .containsExactly("empty.csv", "notes.txt", "services.csv");
    assertThatThrownBy(() -> Exports.open(List.of(folder.path().resolve("services.csv")), null))
        .hasMessageContaining("has no header row with the columns of a usage view");
  }

  @Test
  void joinedGzipFilesAreReadWholeOrReported() throws IOException {
    byte[] first = Folder.gzip(METER + HOUR);
    byte[] next = Folder.gzip(HOUR);
    byte[] empty = Folder.gzip("");
    byte[] empties = Bytes.concat(Collections.nCopies(50_000, empty).toArray(byte[][]::new));
    folder
        .with("a.csv.gz", Bytes.concat(first, empty, next, empty, new byte[512]))
        .with("b.csv.gz", Bytes.concat(first, Arrays.copyOfRange(next, 1, next.length)))
        .with("c.csv.gz", Bytes.concat(first, empties, next));

    Folder.Result result = folder.read();

    assertThat(result.events())
        .extracting(event -> event.getOrigin().getFile())
        .containsExactly(1, 1, 2, 3);
    assertThat(result.rejections())
        .satisfiesExactly(
            start -> assertThat(start).contains("b.csv.gz, line 3", "damaged"),
            hollow -> assertThat(hollow).contains("c.csv.gz, line 3", "damaged"));
  }

  @Test
  void damageAtTheEndOfASmallGzipFileKeepsItsRows() throws IOException {
    byte[] packed = Folder.gzip(METER + HOUR);
    folder
        .with("a.csv.gz", Arrays.copyOf(packed, packed.length - 1))
        .with("b.csv.gz", Bytes.concat(packed, new byte[512], packed))
        .with("c.csv.gz", Bytes.concat(packed, new byte[200_000], packed));

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(3);
    assertThat(result.rejections())
        .hasSize(3)
        .allSatisfy(rest -> assertThat(rest).contains("line 3", "damaged"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void anUnclosedQuoteIsReportedAtTheLineWhereItsRowBegins(String lineBreak) throws IOException {
    String rows = "\n" + HOUR.replace("ETL", "\"E\n\nTL\n\"") + "\"open\n" + HOUR;
    folder.with("m.csv", (METER + rows).replace("\n", lineBreak));

    assertThat(folder.read().rejections()).singleElement().asString().contains("line 7:", "quote");
  }

  @Test
  void whatTheTopologyWouldRefuseIsRejectedWithItsLine() throws IOException {
    folder
        .with(
            "q.csv",
            """
            QUERY_ID,WAREHOUSE_NAME,WAREHOUSE_SIZE,START_TIME,TOTAL_ELAPSED_TIME,EXECUTION_TIME
            q,ETL,Small,2026-11-30 10:00:00 Z,600000000,5
            """)
        .with(
            "r.csv",
            """
            DATE,ACCOUNT_NAME,SERVICE_TYPE,USAGE_TYPE,EFFECTIVE_RATE,CURRENCY
            2026-10-20,A,COMPUTE,compute,1e-200,USD
            """);

    assertThat(folder.read().rejections())
        .satisfiesExactly(
            end -> assertThat(end).contains("line 2: END_TIME", "in the future"),
            price -> assertThat(price).contains("line 2: EFFECTIVE_RATE", "out of range"));
  }

  @Test
  void aRefreshAtAnImpossibleTimeCoversNothing() throws IOException {
    folder.with(
        "r.csv",
        """
        QUERY_ID,QUALIFIED_NAME,REFRESH_START_TIME,REFRESH_END_TIME
        q,A.B.C,2026-10-20 10:00:00 Z,1970-01-01 00:00:00 Z
        r,A.B.C,2926-10-20 10:00:00 Z,
        """);

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(2);
    assertThat(result.summary().days()).containsExactly(LocalDate.of(2026, 10, 20));
  }

  @Test
  void creditsPastWhatCanBeSummedAreRejected() throws IOException {
    String rows =
        IntStream.range(0, 9_224)
            .mapToObj(pipe -> "PIPE," + pipe + ",2026-10-20 10:00:00 Z,1000000,1000000\n")
            .collect(Collectors.joining());
    folder.with(
        "s.csv", "SERVICE_TYPE,ENTITY_ID,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED\n" + rows);

    assertThat(folder.read().rejections()).singleElement().asString().contains("past 9 billion");
  }

  @Test
  void aFileThatBreaksOffKeepsTheRowsBeforeAndTheOtherFiles() throws IOException {
    byte[] packed = Folder.gzip(METER + HOUR);
    folder
        .with("a.csv.gz", Arrays.copyOf(Folder.gzip(METER + HOUR.repeat(2_000)), 200))
        .with("b.csv", METER + HOUR + "\"" + "secret ".repeat(400_000))
        .with("c.csv", METER + HOUR + ",".repeat(60_000))
        .with("d.csv.gz", Folder.gzip(METER + HOUR + (" ".repeat(1 << 20) + "\n").repeat(20)))
        .with("e.csv.gz", packed)
        .with(
            "f.csv",
            METER + HOUR.replace("ETL", "A\\,B") + ("x".repeat(999) + "\\\n").repeat(5_000));

    Folder.Result result = folder.read();

    assertThat(result.events().stream().map(event -> event.getOrigin().getFile()).distinct())
        .containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(result.rejections())
        .satisfiesExactly(
            cut -> assertThat(cut).contains("a.csv.gz", "damaged or cut short"),
            field -> assertThat(field).contains("b.csv, line 3", "limits").doesNotContain("secret"),
            row -> assertThat(row).contains("c.csv, line 3", "limits"),
            bomb -> assertThat(bomb).contains("d.csv.gz", "over 500 times its size"),
            escaped -> assertThat(escaped).contains("f.csv, line 3:", "limits"));
  }
}
