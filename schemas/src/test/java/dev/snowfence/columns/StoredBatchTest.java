package dev.snowfence.columns;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryBatch;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.events.Writer;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Batches are kept for ever, so these bytes must never be recorded again. The rows come from
 * builders, so a later field is expected to have its default.
 */
class StoredBatchTest {
  private static final String CELLS =
      """
      AAIEBg,AAICAg,AAIAAg,AAIABA,AAIABA,AAE,AAE,AAE,AgA,0Kfb5pVnAM8PAA,gH3QDw,AA,0A8,sAk,AA,gNCs8
      w4,Bg,AA,AA,AA,ARY,ARg,ARo,ARw,AQA,Hg,AA,AA,AAE,JCgq,Jg,AA,AA,Ag
      """;
  private static final String DICTIONARIES =
      """
      ,,/ccPAcLD8AMFehul88nQAf3BB3xE5Q,JCgCAgICAgICAgICAgICAgICAgQCFAICBgQEBAQEBAQEBAQEBAACBAQAeSB
      EQlRfTk9ERSB3b3JrbG9hZBBuYW1lDGFwcBRtb2RlbBB0eXBlHHByb2plY3QYdGFyZ2V0DGRhZwxydW4QdGFzaxR0YWJ
      sZSRkYXNoYm9hcmQMdGFnEFpPw4sQcm9sZRhzY2hlbWEMZW52EHRlYW0Qc2hvcAxBTkE,,KGludm9jYXRpb24,EGNvZG
      U,EHRydWU,,,,GEZBSUxFRA,,,FFNtYWxs,,,GFNFTEVDVA,/v8Pn4bQgYhMfWWaL+qgxVrQFQ,GDEwMDAzOA,,,,,,,
      CDE2,CDE3,EHJvb3Q,,,LEFJX0NPTVBMRVRF,FHNtYWxs,
      """;

  private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");
  private static final Origin IMPORT = new Origin(Writer.IMPORT, "one", 1, NOON, false, false);
  private static final String FIRST = "01c2c3f0-0305-7a1b-0000-00a5f3c9d001";
  private static final String SECOND = "01c2c3f0-0305-7c44-0000-00a5f3c9d0e5";
  private static final Labels LABELS =
      Labels.newBuilder()
          .setWorkloadKind(WorkloadKind.DBT_NODE)
          .setWorkload("workload")
          .setWorkloadName("name")
          .setApp("app")
          .setModel("model")
          .setNodeType("type")
          .setProject("project")
          .setTarget("target")
          .setDag("dag")
          .setDagRun("run")
          .setTask("task")
          .setDynamicTable("table")
          .setDashboard("dashboard")
          .setTag("tag")
          .setUser("ZOË")
          .setRole("role")
          .setExtra(Map.of("team", "shop", "env", "target"))
          .setSchemaName("schema")
          .build();
  private static final Labels OTHER_LABELS =
      Labels.newBuilder(LABELS).setUser("ANA").setTag(null).setExtra(Map.of()).build();
  private static final RunNotes NOTES =
      RunNotes.newBuilder()
          .setInvocation("invocation")
          .setCodeHash("code")
          .setFullRefresh(true)
          .setLabelCutOff(true)
          .build();
  private static final List<Object> ROWS =
      List.of(
          QueryRow.newBuilder()
              .setQueryId(FIRST)
              .setLabels(LABELS)
              .setNotes(NOTES)
              .setStatus(QueryStatus.FAILED)
              .setStartedAt(NOON.plusSeconds(1))
              .setEndedAt(NOON.plusSeconds(9))
              .setExecutionMs(7_000)
              .setQueuedMs(600)
              .setSize("Small")
              .setNanocreditsPerHour(2_000_000_000)
              .setCluster(3)
              .setQueryType("SELECT")
              .setQueryHash("9f86d081884c7d659a2feaa0c55ad015")
              .setErrorCode("100038")
              .setBytesScanned(11L)
              .setPartitionsScanned(12L)
              .setPartitionsTotal(13L)
              .setBytesSpilledLocal(14L)
              .setBytesSpilledRemote(0L)
              .setCloudNanocredits(15)
              .setSessionId("16")
              .setWarehouseId("17")
              .build(),
          AttributionRow.newBuilder()
              .setQueryId(FIRST)
              .setRootQueryId("root")
              .setLabels(LABELS)
              .setNotes(NOTES)
              .setStartedAt(NOON.plusSeconds(1))
              .setEndedAt(NOON.plusSeconds(10))
              .setNanocredits(18)
              .setAccelerationNanocredits(19)
              .build(),
          QueryMeterRow.newBuilder()
              .setQueryId(SECOND)
              .setLabels(OTHER_LABELS)
              .setNotes(RunNotes.newBuilder().build())
              .setHour(NOON)
              .setNanocredits(20)
              .build(),
          AiUsageRow.newBuilder()
              .setQueryId(SECOND)
              .setLabels(LABELS)
              .setNotes(NOTES)
              .setHour(NOON)
              .setFunction("AI_COMPLETE")
              .setModel("small")
              .setNanocredits(21)
              .setCompleted(true)
              .build());

  @Test
  void aBatchOfTheFirstFormatStillGivesItsRows() {
    QueryBatch stored = new QueryBatch(List.of(IMPORT), columns(DICTIONARIES), columns(CELLS));

    assertThat(BatchReader.read(stored)).extracting(QueryFact::row).isEqualTo(ROWS);
  }

  private static List<ByteBuffer> columns(String base64) {
    return Splitter.on(',')
        .splitToStream(CharMatcher.whitespace().removeFrom(base64))
        .map(column -> ByteBuffer.wrap(Base64.getDecoder().decode(column)))
        .toList();
  }
}
