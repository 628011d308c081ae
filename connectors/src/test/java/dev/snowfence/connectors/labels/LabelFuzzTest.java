package dev.snowfence.connectors.labels;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.snowfence.connectors.labels.SqlComments.Comment;
import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.events.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LabelFuzzTest {
  private static final long SEED = Long.getLong("seed", 20261231);
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> SCRAPS =
      Splitter.on('~')
          .splitToList(
              "/*~*/~--~//~\n~'~\"~$$~\\~{~}~[~]]]~:~,~;~|~=~='~',~%~%4~%40~.~ ~__~\u0000~\ud83d~null");
  private static final List<String> SAMPLES =
      """
      {"app": "dbt", "node_id": "test.a.b.c", "runner": "a__b__c__1", "node_meta": {"owner": "ana@example.com"}}
      {"dbt_model": "m", "invocation_id": 7, "dag_id": "d", "dag_run": "r", "x": [{"y": 1.5e3}]}
      Sigma Σ {"sourceUrl":"https://x/workbook/w?a=ana@example.com","email":"ana@example.com"}
      Hex query metadata: {"project_url": "/hex/p", "project_name": "for ana@example.com"}
      Looker Query Context '{"history_slug":"ab"}'
      snowflake_dagster_dbt_v1_opaque_id[[[model.a.b:c]]]
      owner='ana%40example.com',dag='a%2Fb'
      team=a;run_id=b|env:c
      {"own_tag": "team=a;ts=1", "a": {"b": {"ts": 1}, "c": {}}, "try": -0.5, "app": "x"}
      A.B.C =
      """
          .lines()
          .toList();

  private final Random random = new Random(SEED);
  private final LabelReader reader = new LabelReader(LabelKeys.DEFAULT);

  @BeforeAll
  static void printSeed() {
    System.out.println("LabelFuzzTest seed " + SEED);
  }

  @Test
  void damagedLabelsNeverFailAndNeverGiveAnEmptyLabelOrAnAddress() {
    for (int i = 0; i < 20_000 * ROUNDS; i++) {
      String tag = damaged();
      String text = "alter dynamic table /* " + damaged() + " */ -- " + damaged();

      StatementLabels labelled =
          reader.read(new QueryMetadata(tag, text, null, "ANA", null, null, null));

      Labels labels = labelled.labels();
      for (int field = 0; field < labels.getSchema().getFields().size(); field++) {
        assertThat(labels.get(field)).as("%s %s", tag, text).isNotEqualTo("");
      }
      assertThat(labelled.toString()).doesNotContain("ana@example.com");
    }
  }

  @Test
  void whatWasReadBeforeChangesNoLabel() {
    for (int i = 0; i < 2_000 * ROUNDS; i++) {
      // Long texts are told apart by a sample first.
      String padding = "{\"pad\": \"" + "x".repeat(600) + "\", ";
      String comment = padding + "\"dag\": \"" + random.nextInt(50) + "\"}";
      QueryMetadata statement =
          new QueryMetadata(
              damaged(), damaged() + "\n/* " + comment + " */", null, "ANA", null, null, null);

      assertThat(reader.read(statement))
          .isEqualTo(new LabelReader(LabelKeys.DEFAULT).read(statement));
    }
  }

  @Test
  void theLexerFindsTheCommentsAndNothingInLiterals() {
    for (int i = 0; i < 5_000 * ROUNDS; i++) {
      StringBuilder text = new StringBuilder();
      List<String> written = new ArrayList<>();
      for (int token = 0; token < 8; token++) {
        String noise = scrap() + scrap() + scrap();
        switch (random.nextInt(5)) {
          case 0 -> text.append(" '" + noise.replace("\\", "\\\\").replace("'", "''") + "'");
          case 1 -> text.append(" \"" + noise.replace("\"", "\"\"") + "\"");
          case 2 -> text.append(" $$" + noise.replace("$", "") + "$$");
          case 3 -> text.append(" /* " + noted(written, noise.replace("*/", "* /")) + " */");
          default -> text.append(" --" + noted(written, noise.replace("\n", "")) + "\n");
        }
      }

      assertThat(new SqlComments(text.toString()).whole())
          .as("%s", text)
          .extracting(Comment::body)
          .isEqualTo(written);
    }
  }

  @Test
  void droppingPerRunKeysLeavesWhatTheSameWriterGivesWithoutThem() throws Exception {
    for (int i = 0; i < 5_000 * ROUNDS; i++) {
      ObjectNode stable = JSON.createObjectNode();
      ObjectNode written = JSON.createObjectNode();
      fill(stable, written, 2);
      var writer = i % 2 == 0 ? JSON.writer() : JSON.writerWithDefaultPrettyPrinter();
      QueryMetadata statement =
          new QueryMetadata(writer.writeValueAsString(written), "", null, null, null, null, null);

      assertThat(reader.read(statement).labels().getTag())
          .isEqualTo(writer.writeValueAsString(stable));
    }
  }

  private void fill(ObjectNode stable, ObjectNode written, int depth) {
    for (int key = random.nextInt(3); key >= 0; key--) {
      if (random.nextBoolean()) {
        written.set(key + "_run_id", value());
      }
      String name = scrap() + key;
      if (depth > 0 && random.nextInt(4) == 0) {
        fill(stable.putObject(name), written.putObject(name), depth - 1);
      } else {
        JsonNode value = value();
        stable.set(name, value);
        written.set(name, value);
      }
    }
    if (random.nextBoolean()) {
      written.set("thread_id", value());
    }
  }

  private JsonNode value() {
    Object[] values = {scrap(), random.nextInt(), 0.5, true, null, List.of(scrap()), Map.of()};
    return JSON.valueToTree(values[random.nextInt(values.length)]);
  }

  private static String noted(List<String> written, String body) {
    written.add(body.strip());
    return body;
  }

  private String damaged() {
    StringBuilder text = new StringBuilder(SAMPLES.get(random.nextInt(SAMPLES.size())));
    for (int edit = random.nextInt(3); edit > 0; edit--) {
      int at = random.nextInt(text.length() + 1);
      text.replace(at, at + random.nextInt(6), random.nextBoolean() ? scrap() : "");
    }
    return text.toString();
  }

  private String scrap() {
    return SCRAPS.get(random.nextInt(SCRAPS.size()));
  }
}
