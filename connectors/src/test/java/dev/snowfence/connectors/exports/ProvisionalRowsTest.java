package dev.snowfence.connectors.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.Itemisation;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.UsageEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvisionalRowsTest {
  private static final String METER = "WAREHOUSE_ID," + Folder.METER;
  private static final Instant NOON = Instant.parse("2026-03-13T12:00:00Z");
  private Folder folder;

  @BeforeEach
  void useFolder(@TempDir Path path) {
    folder = new Folder(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WAREHOUSE_NAME,START_TIME | A,2026-03-13T%s:00Z | 13 | 14
          WAREHOUSE_ID,WAREHOUSE_NAME,START_TIME | 1,A,2026-03-13T%s:00Z | 13 | 14
          QUERY_ID,WAREHOUSE_NAME,QUERY_METERING_HOUR | q,A,2026-03-13T%s:00Z | 18 | 19
          CREDITS_BILLED,SERVICE_TYPE,USAGE_DATE | 1,PIPE,2026-03-%s | 18 | 19
          """)
  void rowsNearTheEndOfTheirFileAreProvisional(
      String columns, String row, String lastSettled, String firstProvisional) throws IOException {
    String line = row + ",1,1\n";
    folder.with(
        "m.csv",
        columns
            + ",CREDITS_USED_COMPUTE,CREDITS_USED\n"
            + line.formatted(lastSettled)
            + line.formatted(firstProvisional)
            + line.formatted("20")
            + line.formatted("20").replace("2026", "2926"));

    assertThat(folder.read().events())
        .extracting(ProvisionalRowsTest::isProvisional)
        .containsExactly(false, true, true);
  }

  @Test
  void anHourThatAnotherFileHasSettledIsSettled() throws IOException {
    folder
        .with("new.csv", METER + "7,ETL,2026-03-13T12:00Z,8\n7,ETL,2026-03-14T12:00Z,1\n")
        .with("old.csv", METER + "7,ETL,2026-03-13T12:00Z,2\n");

    assertThat(folder.read().events())
        .extracting(UsageEvent::getFact, ProvisionalRowsTest::isProvisional)
        .containsExactly(
            tuple(new MeterRow(NOON, 8 * Credits.ONE, 0L, "7"), false),
            tuple(new MeterRow(NOON.plusSeconds(86_400), Credits.ONE, 0L, "7"), true));
  }

  @Test
  void aServicesHourIsNeverSettledSinceAFileMayHoldOnlySomeOfItsEntities() throws IOException {
    folder.with(
        "part.csv",
        """
        ENTITY_ID,SERVICE_TYPE,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED
        4,PIPE,2026-03-01T12:00Z,1,1
        4,PIPE,2026-03-13T12:00Z,1,1
        """);

    assertThat(folder.read().events())
        .extracting(ProvisionalRowsTest::isProvisional)
        .containsExactly(true, true);
  }

  @Test
  void anExportByIdIsToldFromOneByName() throws IOException {
    String columns = "NAME,SERVICE_TYPE,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED\n";
    String row = "ORDERS,PIPE,2026-03-13T12:00Z,1,1\n";
    folder.with("id.csv", "ENTITY_ID," + columns + "4," + row).with("name.csv", columns + row);

    assertThat(folder.read().facts())
        .extracting(fact -> ((ServiceHourRow) fact).getItemisedBy())
        .containsExactlyInAnyOrder(Itemisation.ENTITY_ID, Itemisation.NAME);
  }

  private static boolean isProvisional(UsageEvent event) {
    return event.getOrigin().getProvisional();
  }
}
