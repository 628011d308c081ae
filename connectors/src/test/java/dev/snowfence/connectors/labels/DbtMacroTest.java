package dev.snowfence.connectors.labels;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CaseFormat;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.fn.ELFunctionDefinition;
import dev.snowfence.connectors.snowflake.SandboxExtension;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.Labels;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Renders the shipped macro, and runs its statements in the sandbox. */
public class DbtMacroTest {
  private static final Path MACRO = Path.of("../deploy/dbt/snowfence_query_tag.sql");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String RUN = "scheduled__2026-06-29T02:00:00+00:00";

  @RegisterExtension final SandboxExtension account = new SandboxExtension();
  private final SnowflakeSession session =
      new SnowflakeSession(
          account.signIn(account.sandbox.createUser("DBT", "TRANSFORMER", "")), "test");
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "AIRFLOW_CTX_DAG_ID", "nightly",
              "AIRFLOW_CTX_DAG_RUN_ID", RUN,
              "AIRFLOW_CTX_TASK_ID", "build"));
  private final List<String> logged = new ArrayList<>();
  private String profileTag = "";

  /** The functions of dbt that the macro calls. Jinjava takes only static methods. */
  public static final class DbtFunctions {
    private static DbtMacroTest test() {
      return (DbtMacroTest) JinjavaInterpreter.getCurrent().getContext().get("test");
    }

    public static void runQuery(String sql) throws SnowflakeException {
      test().session.execute(sql);
    }

    public static String getCurrentQueryTag() throws SnowflakeException {
      return test().sessionTag();
    }

    public static String envVar(String name, String otherwise) {
      return test().environment.getOrDefault(name, otherwise);
    }

    public static String tojson(Object value) throws IOException {
      return JSON.writeValueAsString(value);
    }

    public static Object fromjson(String text, Object otherwise) {
      try {
        return JSON.readValue(text, Object.class);
      } catch (IOException e) {
        return otherwise;
      }
    }

    public static void log(String text, boolean shown) {
      test().logged.add(text);
    }

    /** A macro's output is its result here. */
    public static Object returning(Object value) {
      return value;
    }
  }

  @AfterEach
  void signOut() {
    session.close();
  }

  private String sessionTag() throws SnowflakeException {
    session.now();
    return Iterables.getLast(account.sandbox.statements()).tag();
  }

  private void profileSets(String tag) throws SnowflakeException {
    profileTag = tag;
    session.execute("ALTER SESSION SET QUERY_TAG = " + Identifiers.literal(tag));
  }

  private void render(String calls, String model, Object nodeTag) throws IOException {
    Jinjava jinja =
        new Jinjava(
            JinjavaConfig.newBuilder()
                .withLegacyOverrides(LegacyOverrides.newBuilder().withEvaluateMapKeys(true).build())
                .withNestedInterpretationEnabled(false)
                .build());
    for (Method method : DbtFunctions.class.getDeclaredMethods()) {
      String name = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, method.getName());
      jinja.registerFunction(
          new ELFunctionDefinition("", name.replace("returning", "return"), method));
    }
    jinja.render(
        Files.readString(MACRO) + calls,
        Map.of(
            "test", this,
            "invocation_id", "7c1d0e52",
            "model", Map.of("name", model, "unique_id", "model.shop." + model),
            "target",
                Map.of(
                    "name", "prod", "database", "lake", "schema", "marts", "query_tag", profileTag),
            "config", Collections.singletonMap("query_tag", nodeTag)));
  }

  /** Builds a model as dbt-snowflake's materializations do, and returns its statement's tag. */
  private String build(String model, Object nodeTag) throws IOException {
    render(
        "{% set original = set_query_tag() %}{% do run_query('select 42') %}{% do unset_query_tag(original) %}",
        model, nodeTag);
    return Streams.findLast(
            account.sandbox.statements().stream().filter(sent -> sent.sql().equals("select 42")))
        .orElseThrow()
        .tag();
  }

  private static StatementLabels read(String tag) {
    return new LabelReader(LabelKeys.DEFAULT)
        .read(new QueryMetadata(tag, "select 42", null, "DBT", null, null, null));
  }

  @Test
  void aBuildIsChargedToItsModelRunAndTaskAndLeavesNoTagBehind() throws Exception {
    profileSets("");

    StatementLabels labelled = read(build("orders", null));

    assertThat(labelled.labels())
        .extracting(Labels::getWorkload, Labels::getDag, Labels::getDagRun, Labels::getTask)
        .containsExactly("dbt:model.shop.orders@prod", "nightly", RUN, "build");
    assertThat(labelled.notes().getInvocation()).isEqualTo("7c1d0e52");
    assertThat(sessionTag()).isEmpty();
  }

  @Test
  void outsideAirflowThereIsNoDag() throws Exception {
    environment.clear();

    assertThat(read(build("orders", null)).labels())
        .extracting(Labels::getModel, Labels::getDag, Labels::getTask)
        .containsExactly("orders", null, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"finance", "team=sales;env=prod", "o'neil \\ \"q\" \\' é; -- ", "42"})
  void aProfilesTextTagMeansWhatItDidAndIsRestored(String own) throws Exception {
    profileSets(own);
    environment.put("AIRFLOW_CTX_TASK_ID", "it's a \\ task");

    Labels labels = read(build("orders", null)).labels();

    assertThat(labels.getTask()).isEqualTo("it's a \\ task");
    assertThat(labels.getTag()).isEqualTo(read(own).labels().getTag());
    assertThat(labels.getExtra()).isEqualTo(read(own).labels().getExtra());
    assertThat(sessionTag()).isEqualTo(own);
  }

  @Test
  void aNodesTagReplacesTheProfilesWhetherTextJsonOrAMapping() throws Exception {
    profileSets("{\"team\": \"platform\"}");

    assertThat(read(build("orders", null)).labels().getExtra()).containsEntry("team", "platform");
    assertThat(read(build("orders", "month_end")).labels().getTag()).isEqualTo("month_end");
    assertThat(read(build("orders", "{\"team\": \"a\"}")).labels().getExtra())
        .containsEntry("team", "a");
    assertThat(read(build("orders", Map.of("team", "b"))).labels().getExtra())
        .containsEntry("team", "b");
    assertThat(sessionTag()).isEqualTo(profileTag);
  }

  @Test
  void aFailedBuildsTagIsNotInherited() throws Exception {
    profileSets("finance");
    render("{% do set_query_tag() %}", "broken", Map.of("team", "sales"));

    assertThat(build("orders", null)).contains("finance").doesNotContain("broken", "sales");
    assertThat(sessionTag()).isEqualTo("finance");
  }

  @Test
  void aTagThatWouldBeTooLongIsCutAndStaysJson() throws Exception {
    String text = build("orders", "\"'\\".repeat(600));
    String mapping =
        build("orders", Map.of("team", "sales", "refs", Collections.nCopies(400, "abcdef")));

    assertThat(text).hasSizeBetween(1900, 2000);
    assertThat(JSON.readTree(text).get("own_tag").asText()).startsWith("\"'\\\"'\\");
    assertThat(read(text).labels().getDagRun()).isEqualTo(RUN);
    assertThat(JSON.readTree(mapping).has("refs")).isFalse();
    assertThat(read(mapping).labels().getExtra()).containsEntry("team", "sales");
    assertThat(logged).hasSize(2).allMatch(line -> line.contains("orders has no room"));
  }
}
