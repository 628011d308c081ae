package dev.snowfence.reporting.tables;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.snowfence.events.ComputeUse;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.tables.CompactedBatch.Labelled;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;

/** Writes the costs of each hour. */
final class CostTables {
  private static final TableMapping<Labelled<Long, HourlyCost>> COSTS =
      CompactedBatch.<Long, HourlyCost>table("hourly_costs", "hour_ms, labels_hash, key_hash")
          .with("key_hash", Labelled::key)
          .with("labels_hash", row -> row.ids().hash())
          .with("hour_ms", row -> row.value().getHour())
          .withAmount(row -> row.value().getAmount())
          .with("idle_stretches", row -> IdleStretches.format(row.value().getIdleStretches()))
          .with("runs", row -> RunParts.format(row.value()))
          .with("single_query_runs", row -> row.value().getSingleQueryRuns());

  private static final TableMapping<Map.Entry<String, WarehouseHour>> WAREHOUSES =
      CompactedBatch.<WarehouseHour>keyedTable("warehouse_hours")
          .withFields(
              WarehouseHour.getClassSchema(),
              Map.Entry::getValue,
              """
              account, warehouse, warehouse_id, hour_ms, metered_nanocredits,
              metered_cloud_nanocredits, observed_nanocredits""")
          .withAmount(row -> row.getValue().getAmount())
          .withFields(
              ComputeUse.getClassSchema(),
              row -> row.getValue().getComputeUse(),
              "first_query_ms, nanocredits_per_hour");

  private CostTables() {}

  /** A key names its hour and labels, so a revision meets the row that it replaces. */
  static void applyCosts(
      DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<HourlyCost>> changes) {
    CompactedBatch<HourlyCost> latest = CompactedBatch.of(changes);
    latest.deleted().stream()
        .collect(groupingBy(CostTables::inHourOf, mapping(CompactedBatch::hash, toList())))
        .forEach(
            (hour, keys) ->
                COSTS.delete(session, hour.then("AND").then(Sql.among("key_hash", keys))));
    COSTS.upsert(
        session,
        latest.labelled(
            session,
            sets,
            CompactedBatch::hash,
            cost -> sets.ids(cost.getAccount(), cost.getWarehouse(), cost.getLabels())));
  }

  /** A key that was too long is a digest, which may be of any hour. */
  private static Sql inHourOf(String key) {
    try {
      String hour = Iterables.get(Splitter.on('/').split(key), 2, "");
      return Sql.of("hour_ms = ?", OffsetDateTime.parse(hour).toInstant());
    } catch (DateTimeParseException e) {
      return Sql.ALWAYS;
    }
  }

  static void applyWarehouses(
      DatabaseSession session, List<MirroredRecord<WarehouseHour>> changes) {
    CompactedBatch.of(changes).writeTo(session, WAREHOUSES);
  }
}
