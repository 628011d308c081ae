package dev.snowfence.connectors.snowflakesink;

import static dev.snowfence.text.Text.word;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.snowfence.events.Amount;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.DagRunCost;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Labels;
import dev.snowfence.events.ModelDay;
import dev.snowfence.events.TagHour;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.topics.Topics;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The tables that users query. Their names and columns are a public interface. */
final class SnowflakeSinkTables {
  static final ImmutableList<SinkTable<?>> ALL =
      ImmutableList.of(
          hourlyCosts(),
          warehouseHours(),
          tagHours(),
          dagRuns(),
          modelDays(),
          incidents(),
          chargeback());

  private SnowflakeSinkTables() {}

  private static SinkTable<HourlyCost> hourlyCosts() {
    SinkTable<HourlyCost> table =
        new SinkTable<>("HOURLY_COSTS", Topics.COSTS)
            .text("ACCOUNT_NAME", HourlyCost::getAccount)
            .text("WAREHOUSE_NAME", HourlyCost::getWarehouse)
            .time("HOUR_START", HourlyCost::getHour);
    return withAmount(withLabels(table, HourlyCost::getLabels), HourlyCost::getAmount);
  }

  private static SinkTable<WarehouseHour> warehouseHours() {
    return withAmount(
            new SinkTable<>("WAREHOUSE_HOURS", Topics.WAREHOUSE_HOURS)
                .text("ACCOUNT_NAME", WarehouseHour::getAccount)
                .text("WAREHOUSE_NAME", WarehouseHour::getWarehouse)
                .time("HOUR_START", WarehouseHour::getHour),
            WarehouseHour::getAmount)
        .credits("METERED_CREDITS", WarehouseHour::getMeteredNanocredits)
        .credits("METERED_CLOUD_CREDITS", WarehouseHour::getMeteredCloudNanocredits);
  }

  private static SinkTable<TagHour> tagHours() {
    return withAmount(
        new SinkTable<>("TAG_HOURS", Topics.TAG_HOURS)
            .text("ACCOUNT_NAME", TagHour::getAccount)
            .text("QUERY_TAG", TagHour::getTag)
            .time("HOUR_START", TagHour::getHour),
        TagHour::getAmount);
  }

  private static SinkTable<DagRunCost> dagRuns() {
    return withAmount(
        new SinkTable<>("DAG_RUNS", Topics.DAG_RUNS)
            .text("ACCOUNT_NAME", DagRunCost::getAccount)
            .text("DAG", DagRunCost::getDag)
            .text("DAG_RUN", DagRunCost::getDagRun),
        DagRunCost::getAmount);
  }

  private static SinkTable<ModelDay> modelDays() {
    return withAmount(
            new SinkTable<>("MODEL_DAYS", Topics.MODEL_DAYS)
                .text("ACCOUNT_NAME", ModelDay::getAccount)
                .text("PROJECT", ModelDay::getProject)
                .text("MODEL", ModelDay::getModel)
                .text("TARGET", ModelDay::getTarget)
                .day("USAGE_DATE", ModelDay::getDay),
            ModelDay::getAmount)
        .credits("CREDITS_7_DAYS", ModelDay::getNanocredits7Days)
        .credits("CREDITS_28_DAYS", ModelDay::getNanocredits28Days);
  }

  private static SinkTable<Incident> incidents() {
    return withLabels(
        new SinkTable<>("INCIDENTS", Topics.INCIDENTS)
            .text("INCIDENT_ID", Incident::getId)
            .text("ACCOUNT_NAME", Incident::getAccount)
            .text("WAREHOUSE_NAME", Incident::getWarehouse)
            .text("CULPRIT", Incident::getCulprit)
            .text("KIND", incident -> word(incident.getKind()))
            .text("STATE", incident -> word(incident.getState()))
            .text("SEVERITY", incident -> word(incident.getSeverity()))
            .time("STARTED_AT", Incident::getStartedAt)
            .time("DETECTED_AT", Incident::getDetectedAt)
            .time("RESOLVED_AT", Incident::getResolvedAt)
            .text("RESOLUTION", Incident::getResolution)
            .credits("OBSERVED_CREDITS", Incident::getObservedNanocredits)
            .credits("EXPECTED_CREDITS", Incident::getExpectedNanocredits)
            .credits("EXCESS_CREDITS", Incident::getExcessNanocredits)
            .credits("ESTIMATED_CREDITS", Incident::getEstimatedNanocredits)
            .text("TOP_QUERY_IDS", incident -> String.join(" ", incident.getTopQueryIds()))
            .text("CAUSE", Incident::getCause)
            .text("RUNNING_QUERY_IDS", incident -> String.join(" ", incident.getRunningQueryIds()))
            .text("PATTERN", Incident::getPattern)
            .text("NEXT_ACTION", Incident::getNextAction)
            .text("SERVICE", Incident::getService)
            .text("OBJECT_NAME", Incident::getObject),
        Incident::getLabels);
  }

  private static SinkTable<ChargebackEntry> chargeback() {
    SinkTable<ChargebackEntry> table =
        new SinkTable<>("CHARGEBACK", Topics.CHARGEBACK)
            .day("BILLING_MONTH", ChargebackEntry::getMonth)
            .day("USAGE_DATE", ChargebackEntry::getDay)
            .text("ACCOUNT_NAME", ChargebackEntry::getAccount)
            .text("SERVICE", ChargebackEntry::getService)
            .text("OWNER", ChargebackEntry::getOwner);
    for (String label : List.of("warehouse", "object", "database", "user", "role")) {
      table = table.text(Ascii.toUpperCase(label) + "_NAME", row -> row.getLabels().get(label));
    }
    for (String label : List.of("workload", "project", "model", "target", "dag", "task")) {
      table = table.text(Ascii.toUpperCase(label), row -> row.getLabels().get(label));
    }
    return table
        .text("QUERY_TAG", row -> row.getLabels().get("tag"))
        .json("LABELS", row -> json(row.getLabels()))
        .credits("BILLED_CREDITS", ChargebackEntry::getNanocredits)
        .count("BYTES", ChargebackEntry::getBytes)
        .money("COST", ChargebackEntry::getCost)
        .text("CURRENCY", ChargebackEntry::getCurrency)
        .text(
            "BASIS",
            row -> row.getCost() == null ? null : row.getEstimated() ? "estimate" : "invoice")
        .text("MONTH_STATE", row -> row.getClosed() ? "closed" : "open");
  }

  private static <V extends SpecificRecord> SinkTable<V> withAmount(
      SinkTable<V> table, Function<V, Amount> amount) {
    return table
        .count("QUERIES", row -> amount.apply(row).getQueries())
        .credits("CREDITS", row -> amount.apply(row).getNanocredits())
        .credits("ESTIMATED_CREDITS", row -> amount.apply(row).getEstimatedNanocredits())
        .credits("CLOUD_CREDITS", row -> amount.apply(row).getCloudNanocredits())
        .credits("ACCELERATION_CREDITS", row -> amount.apply(row).getAccelerationNanocredits());
  }

  private static <V extends SpecificRecord> SinkTable<V> withLabels(
      SinkTable<V> table, Function<V, Labels> labels) {
    return table
        .text("WORKLOAD_KIND", row -> word(labels.apply(row).getWorkloadKind()))
        .text("WORKLOAD", row -> labels.apply(row).getWorkload())
        .text("WORKLOAD_NAME", row -> labels.apply(row).getWorkloadName())
        .text("APP", row -> labels.apply(row).getApp())
        .text("PROJECT", row -> labels.apply(row).getProject())
        .text("MODEL", row -> labels.apply(row).getModel())
        .text("NODE_TYPE", row -> labels.apply(row).getNodeType())
        .text("TARGET", row -> labels.apply(row).getTarget())
        .text("DAG", row -> labels.apply(row).getDag())
        .text("DAG_RUN", row -> labels.apply(row).getDagRun())
        .text("TASK", row -> labels.apply(row).getTask())
        .text("DYNAMIC_TABLE", row -> labels.apply(row).getDynamicTable())
        .text("DASHBOARD", row -> labels.apply(row).getDashboard())
        .text("QUERY_TAG", row -> labels.apply(row).getTag())
        .text("USER_NAME", row -> labels.apply(row).getUser())
        .text("ROLE_NAME", row -> labels.apply(row).getRole())
        .json("EXTRA", row -> json(labels.apply(row).getExtra()));
  }

  private static @Nullable ObjectNode json(Map<String, String> labels) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    labels.forEach(json::put);
    return json.isEmpty() ? null : json;
  }
}
