package dev.snowfence.reporting.print;

import static dev.snowfence.reporting.DatabaseFixture.nano;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.reporting.print.ReportColumn.Content;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFormatTest {
  private record Row(String model, long credits, String cause) {}

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private static Report report(Row... rows) {
    return new ReportLayout<Row>()
        .add("model", Content.LABEL, Row::model)
        .total("credits", Content.CREDITS, Row::credits)
        .total("cost", Content.MONEY, row -> null)
        .add("cause", Content.SENTENCE, Row::cause)
        .report(List.of(rows))
        .whenEmpty("Import something.");
  }

  private String print(OutputFormat format, int width, Row... rows) {
    out.getBuffer().setLength(0);
    format.print(report(rows), new PrintWriter(out), new PrintWriter(err), width);
    return out.toString();
  }

  @Test
  void aTableIsAlignedRoundedAndTotalled() {
    assertThat(
            print(
                OutputFormat.TABLE, 80, new Row("注文", nano(1234.567), "ok"), new Row(null, 1, "")))
        .isEqualToNormalizingNewlines(
            """
            model   credits  cause
            -----  --------  -----
            注文   1,234.57  ok
            -         <0.01  -
            -----  --------  -----
            total  1,234.57
            """);
  }

  @ParameterizedTest
  @ValueSource(ints = {999, 1000, 1001, 5000})
  void aLongTableHasEachRowOnceAndInOrder(int count) {
    List<String> names = IntStream.range(0, count).mapToObj(i -> "m" + i).toList();
    Row[] rows = names.stream().map(name -> new Row(name, 0, "ok")).toArray(Row[]::new);

    List<String> lines = print(OutputFormat.TABLE, 80, rows).lines().toList();

    assertThat(lines.subList(2, lines.size() - 2))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .isEqualTo(names);
  }

  @Test
  void aNarrowTableMovesSentencesUnderTheRowAndThenShortensLabels() {
    Row row =
        new Row(
            "staging_orders_enriched_with_customers_v2",
            nano(61),
            "scans 4,000 of 4,000 partitions, usually 12");

    assertThat(print(OutputFormat.TABLE, 34, row))
        .isEqualToNormalizingNewlines(
            """
            model                      credits
            -------------------------  -------
            staging_ord...ustomers_v2    61.00
                cause: scans 4,000 of 4,000
                partitions, usually 12
            """);
    for (int width = 20; width < 110; width++) {
      int room = width;
      assertThat(print(OutputFormat.TABLE, room, row, row).lines())
          .allMatch(l -> l.length() <= room);
    }
  }

  @Test
  void labelsAreNotShortenedUntilTheyLookAlike() {
    Row monday = new Row("scheduled__2026-03-02T08:00:00+00:00", 0, "");
    Row tuesday = new Row("scheduled__2026-03-03T08:00:00+00:00", 0, "");

    assertThat(print(OutputFormat.TABLE, 36, monday, tuesday)).contains("2T08", "3T08");
  }

  @Test
  void aLabelCannotControlTheTerminal() {
    String label = "a" + (char) 0x1b + "[2J" + (char) 0x9b + (char) 0x202e + "b\r\nc";

    assertThat(print(OutputFormat.TABLE, 80, new Row(label, 0, ""))).contains("a?[2J??b c");
  }

  @Test
  void csvIsExactAndHoldsNoFormula() {
    assertThat(
            print(
                OutputFormat.CSV,
                20,
                new Row("=1+1", 1, " @SUM(A1)"),
                new Row("odd \"wh\", café", -nano(1000), null)))
        .isEqualTo(
            """
            model,credits,cost,cause
            '=1+1,0.000000001,,' @SUM(A1)
            "odd ""wh"", café",-1000,,
            """);
  }

  @Test
  void csvHoldsNoFormulaForASpreadsheetThatSplitsAtSemicolons() {
    assertThat(
            print(
                OutputFormat.CSV,
                20,
                new Row("x;=1+1;", 0, "a\n@SUM(A1)"),
                new Row("team=sales;env=prod", 0, "a\t+1")))
        .contains("x;'=1+1;", "a\n'@SUM(A1)", "team=sales;env=prod", "a\t'+1");
  }

  @Test
  void jsonIsExactAndKeepsTextAsItIs() {
    assertThat(print(OutputFormat.JSON, 20, new Row("=1+1", 1, null)))
        .isEqualToIgnoringWhitespace(
            "[{\"model\": \"=1+1\", \"credits\": 0.000000001, \"cost\": null, \"cause\": null}]");
  }

  @Test
  void anEmptyReportStaysValidDataAndAdvisesOnTheSide() {
    assertThat(print(OutputFormat.CSV, 80)).isEqualTo("model,credits,cost,cause\n");
    assertThat(print(OutputFormat.JSON, 80)).isEqualTo("[]\n");
    assertThat(err.toString().lines()).containsExactly("Import something.", "Import something.");
    assertThat(print(OutputFormat.TABLE, 80).lines()).containsExactly("Import something.");
  }
}
