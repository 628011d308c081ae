package dev.snowfence.connectors.exports;

import static dev.snowfence.connectors.exports.Folder.METER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.ServiceHourRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinedFilesTest {
  private static final String HOUR = "ETL,2026-10-20 10:00:00 Z,2\n";
  private static final List<String> EXPORTS =
      List.of(
          METER + HOUR.strip(),
          "credits_used_compute,start_time,warehouse_name\n3,2026-10-20 11:00:00 Z,BI",
          "\"START_TIME\",\"CREDITS_USED_COMPUTE\",\"WAREHOUSE_NAME\"\n\"2026-10-20 12:00:00 Z\",\"4\",\"ML\"",
          "Query ID,End Time,Execution Time,Warehouse Name,Warehouse Size,Query Tag\nq,2026-10-20 10:00:00 Z,5,ETL,Small,",
          "QUERY_ID,QUALIFIED_NAME\n01c7-0001,A.B.C");
  private Folder folder;

  @BeforeEach
  void useFolder(@TempDir Path path) {
    folder = new Folder(path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n\ufeff", "", "\ufeff", "\n\nsep=,\n"})
  void anyTwoExportsGiveTheSameJoinedAsApart(String seam) throws IOException {
    for (String one : EXPORTS) {
      for (String other : EXPORTS) {
        List<Object> apart = folder.with("1.csv", one).with("2.csv", other).read().facts();
        Files.delete(folder.path().resolve("2.csv"));

        Folder.Result joined = folder.with("1.csv", one + seam + other).read();

        assertThat(joined.rejections()).as(one + seam + other).isEmpty();
        assertThat(joined.facts()).hasSize(2).containsExactlyInAnyOrderElementsOf(apart);
      }
    }
  }

  @Test
  void whatJoinedExportsRepeatIsNotSummed() throws IOException {
    String hourly = "SERVICE_TYPE,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED\n";
    String row = "PIPE,2026-10-20T10:00Z,%1$d,%1$d\n";
    folder.with("s.csv", hourly + row.formatted(1) + hourly + row.formatted(2));

    assertThat(folder.read().facts())
        .extracting(fact -> ((ServiceHourRow) fact).getComputeNanocredits())
        .containsExactly(2 * Credits.ONE);
  }

  @Test
  void eachExportHasItsOwnNumberAndItsOwnUnfinishedHours() throws IOException {
    String later = HOUR.replace("-20", "-25");
    folder.with("m.csv", METER + HOUR + METER + HOUR + later);

    assertThat(folder.read().events())
        .extracting(e -> e.getOrigin().getFile(), e -> e.getOrigin().getProvisional())
        .containsExactly(tuple(1, true), tuple(2, false), tuple(2, true));
  }

  @Test
  void aViewIsRepeatedByAnotherFileOrWithinOne() throws IOException {
    folder.with("1.csv", METER + HOUR + EXPORTS.get(3));
    assertThat(Exports.open(List.of(folder.path()), null).mayHideARename()).isFalse();

    folder.with("2.csv", METER + HOUR);
    assertThat(Exports.open(List.of(folder.path()), null).mayHideARename()).isTrue();

    folder.with("1.csv", METER + HOUR + METER + HOUR).with("2.csv", "");
    assertThat(Exports.open(List.of(folder.path()), null).mayHideARename()).isTrue();
  }

  @Test
  void queriesNeedNoSizeWhenAttributionIsJoinedToThem() throws IOException {
    String row = "q,ETL,2026-10-20 10:00 Z,5\n";
    folder.with(
        "q.csv",
        "QUERY_ID,WAREHOUSE_NAME,END_TIME,EXECUTION_TIME\n"
            + row
            + "QUERY_ID,WAREHOUSE_NAME,END_TIME,CREDITS_ATTRIBUTED_COMPUTE\n"
            + row);

    assertThat(folder.read().facts())
        .hasExactlyElementsOfTypes(QueryRow.class, AttributionRow.class);
  }

  @Test
  void aSelectListThatSpillsFromARowIsNoHeader() throws IOException {
    folder.with("m.csv", METER + HOUR + "query_id, warehouse_size,\n  name, end_time\n" + HOUR);

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(2);
    assertThat(result.rejections()).hasSize(2);
  }

  @Test
  void whatCannotBeReadIsRejectedAndNeverReadUnderAnotherHeader() throws IOException {
    folder.with(
        "m.csv",
        HOUR
            + METER
            + "ETL,2026-10-2"
            + METER
            + HOUR
            + "WAREHOUSE_NAME,START_TIME,AVG_RUNNING\n"
            + HOUR
            + "USER_NAME,START_TIME,CREDITS_USED_COMPUTE\n"
            + HOUR
            + (METER + HOUR).replace(',', ';')
            + METER
            + HOUR);

    Folder.Result result = folder.read();

    assertThat(result.events()).hasSize(2);
    assertThat(result.rejections())
        .satisfiesExactly(
            above -> assertThat(above).contains("line 1: the row is above the header"),
            cut -> assertThat(cut).contains("line 3: the row has 2 fields"),
            unknown -> assertThat(unknown).contains("line 5", "no known view", "are not read"),
            lacking -> assertThat(lacking).contains("line 7", "lacks WAREHOUSE_NAME"),
            semicolons -> assertThat(semicolons).contains("line 9", "another separator"));
  }
}
