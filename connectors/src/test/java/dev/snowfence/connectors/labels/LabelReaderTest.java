package dev.snowfence.connectors.labels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.events.Labels;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelReaderTest {
  private static final String ORDERS = "{\"app\": \"dbt\", \"node_id\": \"model.shop.orders\"}";
  private static final String MACRO =
      """
      {"dbt_model": "sales", "invocation_id": "i1", "dag_id": "nightly", "dag_run": "r1", "task": "build"}""";

  private LabelReader reader = new LabelReader(LabelKeys.DEFAULT);

  private StatementLabels read(String tag, String text) {
    return reader.read(new QueryMetadata(tag, text, "SELECT", "ANA", "ANALYST", null, null));
  }

  private Labels labels(String tag, String text) {
    return read(tag, text).labels();
  }

  @Test
  void theCommentNamesTheModelAndTheTagItsDagRun() {
    Labels labels =
        labels(
            MACRO,
            """
            merge into orders using orders__dbt_tmp
            /* {"ci": 9, "cmd": "run -s shop.*", "app": "dbt", "node_id": "model.shop.orders"} */
            /* {"target_name": "prod"} */;""");

    assertThat(labels)
        .isEqualTo(
            new Labels(
                WorkloadKind.DBT_NODE,
                "dbt:model.shop.orders@prod",
                "orders",
                "dbt",
                "orders",
                "model",
                "shop",
                "prod",
                "nightly",
                "r1",
                "build",
                null,
                null,
                "{\"dbt_model\": \"sales\", \"dag_id\": \"nightly\", \"task\": \"build\"}",
                "ANA",
                "ANALYST",
                Map.of(),
                null));
  }

  @ParameterizedTest
  @CsvSource({
    "model.shop.orders.v2, model, orders",
    "model.shop.eu.orders, model, eu.orders",
    "test.shop.unique_orders_id.1a2b3c4d5e, test, unique_orders_id",
    "seed.shop.countries, seed, countries",
    "operation.shop.shop-on-run-end-0, operation, shop-on-run-end-0"
  })
  void everyKindOfNodeHasItsBareName(String id, String type, String name) {
    assertThat(labels("", "select 1 /* {\"node_id\": \"" + id + "\"} */"))
        .extracting(Labels::getWorkload, Labels::getNodeType, Labels::getModel)
        .containsExactly("dbt:" + id, type, name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /* {"node_id": "model.utils.dates", "project_name": "shop"} */ | dbt:shop/model.utils.dates | dbt
          from DBT_CLOUD_PR_1_2.t /* {"node_id": "model.a.b", "target_name": "default"} */ | dbt:model.a.b@ci | dbt
          /* {"node_id": "model.a.b", "target_name": "cosmos_target"} */ | dbt:model.a.b | dbt
          /* {"node_id": "model.a.first"} */ // {"node_id": "model.a.last"} | dbt:model.a.last | dbt
          /* {"app": "dbt", "connection_name": "master"} */ | user:ANA | dbt
          /* {"node_id": "10.0.0.1"} */ | user:ANA |
          /* {"app": "dbt", "runner": "daily__load__scheduled__2026-01-01__2"} */ | task:daily.load | dbt
          -- snowflake_dagster_dbt_v1_opaque_id[[[5b0c]]] | user:ANA | dagster
          -- snowflake_dagster_dbt_v1_opaque_id[[[model.a.b:5b0c]]] | dbt:model.a.b | dagster
          /* SQLMESH_PLAN: 81 */ | user:ANA | sqlmesh
          -- Looker Query Context '{"user_id":4,"history_slug":"ab"}' | user:ANA | looker
          -- {"email":"a@example.com","url":"https://modeanalytics.com/s/reports/r1/runs/u2/queries/q"} | dashboard:mode/r1 | mode
          -- {"client":"Metabase","cardId":31,"dashboardId":14} | dashboard:metabase/14 | metabase
          -- {"client":"Metabase","cardId":31,"dashboardId":null} | dashboard:metabase/card/31 | metabase
          -- Hex query metadata: {"project_url": "https://app.hex.tech/s/hex/p-7/draft"} | dashboard:hex/p-7 | hex
          -- Sigma Σ {"sourceUrl":"https://app.sigmacomputing.com/s/workbook/Sales-1a?:by=a@example.com"} | dashboard:sigma/1a | sigma
          /*dag_id='a%20b',framework='airflow',task_id='it\\'s'*/; | task:a b.it's | airflow
          """)
  void commentsOfEachTool(String comment, String workload, String app) {
    assertThat(labels("", "select 1 " + comment))
        .extracting(Labels::getWorkload, Labels::getApp)
        .containsExactly(workload, app);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {"dbt_model": "sales", "dag_id": "adhoc", "dag_run": "manual", "task": "local"} # dbt:sales
          {"dag_id": "ml", "dag_run_id": "r", "task_id": "fit", "operator": "SnowparkOperator"} # task:ml.fit
          x { "tableau-query-origins": { "workbook-luid": "w-3", "worksheet-luid": "" } } y # dashboard:tableau/w-3
          {"organization_uuid":"o","project_uuid":"p","chart_uuid":"c"} # dashboard:lightdash/chart/c
          {"PowerQuery":true,"ActivityId":"7","Host":"PBI"} # tag:{"PowerQuery":true,"Host":"PBI"}
          {"source": "crm", "load_id": "17.2"} # tag:{"source": "crm"}
          {"invocation_id": "only"} # user:ANA
          shop|dag=nightly|task:load|run_id=scheduled__02:00+00:00 # task:nightly.load
          finance_nightly # tag:finance_nightly
          {"dbt_model": "sa # tag:{"dbt_model": "sa
          ["a", 1] # tag:["a", 1]
          42 # tag:42
          """)
  void tagsOfEachTool(String tag, String workload) {
    assertThat(labels(tag, "select 1").getWorkload()).isEqualTo(workload);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select '/* %s */'",
        "select 'it''s \\' /* %s */'",
        "select $$ -- %s\n $$",
        "select 1 -- for example %s",
        "select 1 /* %s",
        "select 1 /* dbt_model='x' */ from t",
        "select 1 -- dbt_model='x'"
      })
  void whatOnlyLooksLikeALabelIsText(String text) {
    assertThat(labels("", text.replace("%s", ORDERS)).getWorkload()).isEqualTo("user:ANA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"it's\"", "a$$b", "'\\\\'", "1 -- it's\n", "1 /* \" */", "$$'$$"})
  void quotesInNamesAndCommentsHideNoLabel(String expression) {
    assertThat(labels("", "select " + expression + " /* " + ORDERS + " */").getModel())
        .isEqualTo("orders");
  }

  @Test
  void aStatementThatSnowflakeCutFallsBackOnItsTag() {
    String cut = "x".repeat(99_980) + " -- SQLMESH_PLAN: 12";

    StatementLabels labelled = read(MACRO, cut);

    assertThat(labelled.labels().getModel()).isEqualTo("sales");
    assertThat(labelled.notes()).isEqualTo(new RunNotes("i1", null, null, true));
  }

  @Test
  void runsOutsideAirflowBelongToNoDag() {
    assertThat(labels("{\"dag_id\":\"adhoc\",\"dag_run\":\"manual\",\"task\":\"local\"}", ""))
        .extracting(Labels::getDag, Labels::getDagRun, Labels::getTask)
        .containsOnlyNulls();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {"thread_id": "T1", "a": 1, "b": [2]} # {"a": 1, "b": [2]}
          {"a": 1, "requestId": null, "b": [2]} # {"a": 1, "b": [2]}
          {"a":1,"b":[2],"airflow_ctx_try_number":3} # {"a":1,"b":[2]}
          {"a": 1, "airflow": {"run_id": "r"}, "user_email": "a@example.com"} # {"a": 1}
          run_id=7; a=1; b=2 # a=1; b=2
          a=1,b=2,invocation_id=7 # a=1,b=2
          """)
  void aTagReadsAsIfItsPerRunKeysHadNeverBeenWritten(String written, String stable) {
    assertThat(labels(written, "").getTag())
        .isEqualTo(stable)
        .isEqualTo(labels(stable, "").getTag());
  }

  @Test
  void theQueryTagsPackageExplainsARun() {
    StatementLabels labelled =
        read(
            """
            {"team": "stale", "airflow_ctx_dag_id": "nightly", "airflow_ctx_dag_run_id": "r1", "is_incremental": false}""",
            """
            select 1 /* {"node_id": "model.shop.orders", "invocation_id": "i9", "full_refresh": false,
              "materialized": "incremental", "raw_code_hash": "9f",
              "node_meta": {"team": "sales", "owner": "Ana <ana@example.com>"}} */""");

    assertThat(labelled.notes()).isEqualTo(new RunNotes("i9", "9f", true, false));
    assertThat(labelled.labels().getDagRun()).isEqualTo("r1");
    assertThat(labelled.labels().getExtra()).isEqualTo(Map.of("team", "sales"));
  }

  @Test
  void aHexProjectGoesByItsTitleAndIsNoDbtProject() {
    assertThat(
            labels(
                "", "-- Hex query metadata: {\"project_id\": \"p\", \"project_name\": \"Churn\"}"))
        .extracting(Labels::getWorkload, Labels::getWorkloadName, Labels::getProject)
        .containsExactly("dashboard:hex/p", "Churn", null);
  }

  @ParameterizedTest
  @CsvSource({
    "sigma, Vans-4AbCdEfGhIjKlMnOpQrStU, 4AbCdEfGhIjKlMnOpQrStU",
    "sigma, Fleet-review-2026-4AbCdEfGhIjKlMnOpQrStU/edit, 4AbCdEfGhIjKlMnOpQrStU",
    "sigma, 4AbCdEfGhIjKlMnOpQrStU, 4AbCdEfGhIjKlMnOpQrStU",
    "sigma, 7c1d0e52-0000-4000-8000-00000000aa01, 7c1d0e52-0000-4000-8000-00000000aa01",
    "hex, Late-vans-030AbCdEfGhIjKlMnOpQrS/draft, 030AbCdEfGhIjKlMnOpQrS",
    "hex, 7c1d0e52-0000-4000-8000-00000000aa01, 7c1d0e52-0000-4000-8000-00000000aa01"
  })
  void aTitleInAUrlIsNoPartOfTheWorkload(String tool, String path, String id) {
    String comment =
        tool.equals("sigma")
            ? "-- Sigma Σ {\"sourceUrl\": \"https://app.sigmacomputing.com/s/workbook/%s?:n=1\"}"
            : "-- Hex query metadata: {\"project_url\": \"https://app.hex.tech/s/hex/%s\"}";

    assertThat(labels("", "select 1 " + comment.formatted(path)))
        .extracting(Labels::getWorkload, Labels::getDashboard)
        .containsExactly("dashboard:" + tool + '/' + id, tool + '/' + id);
  }

  @Test
  void aRefreshIsChargedToItsDynamicTable() {
    String refresh = "alter dynamic table /* LAKE.MARTS.X = */ identifier(7) refresh at 1;";

    assertThat(labels("", refresh).getWorkload()).isEqualTo("dynamic_table:LAKE.MARTS.X");
    assertThat(labels("", "select /* a.b = */ 1").getDynamicTable()).isNull();
    assertThat(
            labels("", refresh.replace("LAKE.MARTS.X", "t.pin = 1234 and t.b")).getDynamicTable())
        .isNull();
  }

  @Test
  void anAccountsOwnKeysAreRead() {
    reader =
        new LabelReader(
            new LabelKeys(
                Map.of(LabelKey.DAG, List.of("flow.Name"), LabelKey.DAG_RUN, List.of("flow.n")),
                List.of("cost_center"),
                List.of("nonce"),
                null));

    assertThat(labels("{\"flow\":{\"name\":\"f\",\"n\":7},\"nonce\":1,\"Cost_Center\":\"c\"}", ""))
        .extracting(Labels::getWorkload, Labels::getDagRun, Labels::getTag, Labels::getExtra)
        .containsExactly(
            "task:f",
            "7",
            "{\"flow\":{\"name\":\"f\"},\"Cost_Center\":\"c\"}",
            Map.of("cost_center", "c"));
  }

  @Test
  void longNamesAreShortenedButStayApart() {
    String one = labels("dag=" + "d".repeat(500) + "1", "").getDag();
    String two = labels("dag=" + "d".repeat(500) + "2", "").getDag();

    assertThat(one).hasSize(256).isNotEqualTo(two);
  }

  @Test
  void aTagOrCommentLongerThanAnyStatementGivesNoLabels() {
    String huge = "{\"dag\": \"d\", \"x\": \"" + "x".repeat(100_000) + "\"}";

    Labels labels = labels(huge, "/* " + huge + " */");

    assertThat(labels.getDag()).isNull();
    assertThat(labels.getTag()).hasSize(2_000);
  }

  @Test
  void jsonNestedPastTheLimitGivesNoLabels() {
    String deep = "{\"a\":".repeat(5_000) + "1" + "}".repeat(4_999) + ",\"dag\":\"d\"}";

    assertThat(labels("", "/* " + deep + " */").getDag()).isNull();
  }
}
