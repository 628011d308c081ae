package dev.snowfence.cli;

import static dev.snowfence.cli.Terminal.EXPORTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(SharedBroker.class)
@Timeout(180)
class ImportTest {
  @TempDir Path folder;

  @Test
  void theSpikeIsChargedToItsModelAndImportingItAgainChangesNothing(KafkaCluster cluster)
      throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");

    assertThat(terminal.succeed("import", EXPORTS.resolve("spike")))
        .contains("QUERY_HISTORY", "Covering", "Labelled", "report costs --by workload");
    assertExpected(terminal, "spike");

    List<?> before = everyReport(terminal);
    terminal.succeed("import", EXPORTS.resolve("spike"));
    assertThat(everyReport(terminal)).isEqualTo(before);
    assertThat(terminal.report("actions")).isEmpty();
  }

  @Test
  @Tag("slow")
  void lateRepeatedAndRevisedRowsAddUpAcrossTwoImports(KafkaCluster cluster) throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");

    terminal.succeed("import", EXPORTS.resolve("traps/first"));
    terminal.succeed("import", EXPORTS.resolve("traps/second"));

    assertExpected(terminal, "traps");
  }

  @Test
  void aBadRowIsNamedTheRestLoadAndTheExitStatusShowsIt(KafkaCluster cluster) throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "prices: {per_credit: 2.5}");
    Path meter =
        Files.writeString(
            folder.resolve("meter.csv"),
            """
            START_TIME,END_TIME,WAREHOUSE_NAME,CREDITS_USED_COMPUTE
            2026-03-01T00:00:00Z,2026-03-01T01:00:00Z,ETL,2
            2026-03-01T01:00:00Z,2026-03-01T02:00:00Z,ETL,lots
            """);

    Terminal.Result result = terminal.run("import", meter);

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).contains("meter.csv, line 3: CREDITS_USED_COMPUTE");
    String cost = terminal.report("costs --by warehouse").get(0).get("loaded_cost");
    assertThat(new BigDecimal(cost)).isEqualByComparingTo("5");
  }

  @ParameterizedTest
  @MethodSource("reportedCases")
  @Tag("slow")
  void aCaseThatOnceGaveAWrongFigureGivesTheRightOne(String name, KafkaCluster cluster)
      throws IOException {
    Path export = EXPORTS.resolve("reported").resolve(name);
    Path yaml = export.resolve("snowfence.yaml");
    Terminal terminal =
        Terminal.on(cluster, folder, Files.exists(yaml) ? Files.readString(yaml) : "");
    JsonNode expected = new ObjectMapper().readTree(export.resolve("expected.json").toFile());

    for (JsonNode part : expected.get("imports")) {
      terminal.succeed(
          Stream.concat(
                  Stream.of("import", export.resolve(part.asText()).toString()),
                  expected.get("options").valueStream().map(JsonNode::asText))
              .toArray());
    }

    assertExpected(terminal, "reported/" + name);
  }

  static List<String> reportedCases() throws IOException {
    try (Stream<Path> cases = Files.list(EXPORTS.resolve("reported"))) {
      return cases.map(path -> path.getFileName().toString()).sorted().toList();
    }
  }

  static List<?> everyReport(Terminal terminal) {
    return Stream.of(
            "costs --by warehouse,workload,dag_run,hour",
            "costs --by query",
            "models",
            "reconcile",
            "incidents")
        .map(terminal::report)
        .toList();
  }

  /** A number is the sum over the chosen rows, a text is in every one, and "rows" counts them. */
  static void assertExpected(Terminal terminal, String export) throws IOException {
    JsonNode expected =
        new ObjectMapper().readTree(EXPORTS.resolve(export + "/expected.json").toFile());
    assertThat(expected.get("checks")).isNotEmpty();
    for (JsonNode check : expected.get("checks")) {
      List<Map<String, String>> rows =
          terminal.report(check.get("report").asText()).stream()
              .filter(
                  row ->
                      check
                          .get("where")
                          .propertyStream()
                          .allMatch(w -> w.getValue().asText().equals(row.get(w.getKey()))))
              .toList();
      for (Map.Entry<String, JsonNode> wanted : check.get("expect").properties()) {
        assertColumn(check, rows, wanted.getKey(), wanted.getValue());
      }
    }
  }

  private static void assertColumn(
      JsonNode check, List<Map<String, String>> rows, String column, JsonNode wanted) {
    String why = check.get("why").asText() + ": " + column;
    if (column.equals("rows")) {
      assertThat(rows).as(why).hasSize(wanted.asInt());
    } else if (wanted.isTextual()) {
      assertThat(rows).as(why).extracting(row -> row.get(column)).containsOnly(wanted.asText());
    } else {
      BigDecimal sum =
          rows.stream()
              .map(row -> new BigDecimal(row.get(column)))
              .reduce(BigDecimal.ZERO, BigDecimal::add);
      BigDecimal tolerance = new BigDecimal(check.path("tolerance").asText("0.000001"));
      assertThat(sum).as(why).isCloseTo(wanted.decimalValue(), within(tolerance));
    }
  }
}
