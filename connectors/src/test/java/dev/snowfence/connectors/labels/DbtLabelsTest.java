package dev.snowfence.connectors.labels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.events.Labels;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DbtLabelsTest {
  private static final String VANS = "dbt:model.depot.vans";

  private LabelReader reader = new LabelReader(LabelKeys.DEFAULT);
  private String node = "model.depot.vans";

  private Labels labels(String target, String session, String sql) {
    String comment =
        "\n/* {\"node_id\": \"%s\", \"target_name\": \"%s\"} */".formatted(node, target);
    String[] in = session == null ? new String[2] : session.split("\\.");
    return reader
        .read(new QueryMetadata("", sql + comment, null, "APP", null, in[0], in[1]))
        .labels();
  }

  @ParameterizedTest
  @CsvSource({
    "default, ANALYTICS.MARTS, @default",
    "default, ANALYTICS.DBT_PROD, @default",
    "default, ANALYTICS.DBT_MARTS, @default",
    "default, ANALYTICS.DEVICES, @default",
    "default, ANALYTICS.BUSINESS_DEVELOPMENT, @default",
    "default, ANALYTICS.PR, @default",
    "prod, ANALYTICS.DBT_FINANCE, @prod",
    "dev, ANALYTICS.MARTS, @dev",
    "default, ANALYTICS.DBT_ANA, /ANALYTICS.DBT_ANA@dev",
    "default, ANALYTICS.ANA_DEV, /ANALYTICS.ANA_DEV@dev",
    "default, ANALYTICS_DEV.MARTS, /ANALYTICS_DEV.MARTS@dev",
    "cosmos_target, SANDBOX.ANA, /SANDBOX.ANA@dev",
    "dev, ANALYTICS.DBT_BO, /ANALYTICS.DBT_BO@dev",
    "main, ANALYTICS.DBT_BO, /ANALYTICS.DBT_BO@main",
    "default, ANALYTICS.PR_12, @ci",
    "ci, ANALYTICS.DBT_12, @ci"
  })
  void aCopyIsSetApartAndProductionKeepsItsWorkload(String target, String schema, String ending) {
    String merge = "merge into " + schema + ".vans using s on 1 = 1";

    assertThat(List.of(labels(target, null, merge), labels(target, schema, merge)))
        .extracting(Labels::getWorkload)
        .containsOnly(VANS + ending);
  }

  @ParameterizedTest
  @CsvSource({
    "LAKE.PUBLIC, LAKE.MARTS, @default",
    "LAKE.DBT, LAKE.DBT_FINANCE, @default",
    "LAKE.DBT_ANA, LAKE.DBT_ANA_MARTS, /LAKE.DBT_ANA@dev"
  })
  void allTheStatementsOfOneBuildAreOneWorkload(String session, String schema, String ending) {
    List<String> build =
        List.of(
            "select max(at) from raw.dev_events.vans",
            "create or replace temporary view %s.vans__dbt_tmp as (select * from dev.raw.vans)",
            "describe table %s.vans",
            "merge into %s.vans as DBT_INTERNAL_DEST using x",
            "insert into audit.dbt_logs.runs values (1)",
            "grant select on %s.vans to role reader",
            "alter session unset query_tag");

    assertThat(build)
        .map(sql -> labels("default", session, sql.replace("%s", schema)).getWorkload())
        .containsOnly(VANS + ending);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          model.depot.vans | /* a */ create or replace transient table "lake"."ana"."vans" as (select 1) | LAKE.ANA
          model.depot.vans | delete from lake.ana.alias using lake.ana.alias__dbt_tmp | LAKE.ANA
          model.depot.vans | merge into vans using s | LAKE.PUBLIC
          model.depot.vans | merge into ana.vans using s | LAKE.ANA
          model.depot.vans.v2 | insert into lake.ana.vans_v2 (id) select 1 | LAKE.ANA
          test.depot.not_null_vans_id.1a | select count(*) from (select id from lake.ana.vans) t | LAKE.ANA
          test.depot.source_not_null_raw_vans_id.1a | select id from raw.depot.vans |
          model.depot.vans | select id from raw.depot.vans |
          model.depot.vans | insert into audit.logs.runs select * from lake.ana.vans |
          """)
  void theSchemaIsThatOfTheNodesOwnTable(String id, String sql, String schema) {
    node = id;

    assertThat(labels("default", "LAKE.PUBLIC", sql).getSchemaName()).isEqualTo(schema);
  }

  @Test
  void aRowWithOnlyATagIsPlacedByTheTargetsSchema() {
    String tag =
        """
        {"node_id": "model.depot.vans", "target_name": "default", "target_database": "lake", "target_schema": "dbt_ana"}""";

    assertThat(
            reader
                .read(new QueryMetadata(tag, null, null, "APP", null, null, null))
                .labels()
                .getWorkload())
        .isEqualTo(labels("default", "LAKE.DBT_ANA", "commit").getWorkload())
        .isEqualTo(VANS + "/LAKE.DBT_ANA@dev");
  }

  @Test
  void configuredSchemasReplaceTheUsualNames() {
    reader = new LabelReader(new LabelKeys(Map.of(), null, List.of(), List.of("*.u_*")));

    assertThat(labels("prod", "LAKE.U_ANA", "commit").getWorkload())
        .isEqualTo(VANS + "/LAKE.U_ANA@dev");
    assertThat(labels("default", "LAKE.DBT_ANA", "commit").getWorkload())
        .isEqualTo(VANS + "@default");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          APP | | create or replace  temporary view lake.marts.vans__dbt_tmp as (select 1) | unlabelled
          APP | | merge into lake.marts.vans as DBT_INTERNAL_DEST using s | unlabelled
          APP | | CREATE OR REPLACE TABLE LAKE.MARTS.VANS__DBT_TMP AS SELECT 1 | unlabelled
          APP | | select count(*) as failures from (select 1) dbt_internal_test | unlabelled
          SVC_DBT | nightly | create or replace transient table lake.marts.vans as (select 1) | unlabelled
          APP | | merge into t using t__dbt_tmp /* {"app": "dbt"} */ | unlabelled
          APP | {"dbt_model": "vans"} | merge into vans using vans__dbt_tmp | model
          DBT | | create or replace table t as select 1 /* {"app": "dbt", "connection_name": "m"} */ | connection
          APP | | create or replace table lake.marts.vans as (select 1) |
          APP | | select * from tables where name = 'vans__dbt_tmp' |
          APP | | insert into t select * from tables where name like '%__dbt_tmp' |
          DBT | | select 1 |
          DBT_ANA | | insert into lake.marts.notes values (1) |
          """)
  void aBuildThatNamesNoModelIsMarked(String user, String tag, String sql, String type) {
    Labels labels = reader.read(new QueryMetadata(tag, sql, null, user, null, null, null)).labels();

    assertThat(labels.getNodeType()).isEqualTo(type);
    assertThat(labels.getApp()).isEqualTo(type == null ? null : "dbt");
  }

  @Test
  void anOrchestratorsTagHidesNoUnlabelledBuild() {
    QueryMetadata merge =
        new QueryMetadata(
            "app=airflow", "merge into vans using vans__dbt_tmp", null, "APP", null, null, null);

    assertThat(reader.read(merge).labels())
        .extracting(Labels::getApp, Labels::getNodeType)
        .containsExactly("airflow", "unlabelled");
  }
}
