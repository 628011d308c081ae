package dev.snowfence.reporting.tables;

import dev.snowfence.events.AutoSuspendSetting;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.SuspensionRecord;
import dev.snowfence.events.TargetLag;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseSetup;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.topics.RecordKeys;
import java.util.List;
import java.util.Map;

/** Writes each warehouse's latest state and settings, with the lags of the tables it refreshes. */
final class WarehouseTables {
  private static final TableMapping<Map.Entry<String, WarehouseState>> WAREHOUSES =
      CompactedBatch.<WarehouseState>keyedTable("warehouses")
          .withFields(
              WarehouseState.getClassSchema(),
              Map.Entry::getValue,
              "account, warehouse, shown_since_ms, setup_read_at_ms")
          .withFields(
              WarehouseRow.getClassSchema(),
              row -> row.getValue().getShown(),
              """
              state, type AS warehouse_type, size AS warehouse_size, nanocredits_per_hour,
              started_clusters, max_clusters, running, queued, auto_suspend_seconds, auto_resume,
              resource_monitor""")
          .withFields(
              WarehouseSetup.getClassSchema(),
              row -> row.getValue().getSetup(),
              """
              statement_timeout_seconds, queued_timeout_seconds, max_concurrency,
              account_monitor_seen, queries_visible""");

  private static final TableMapping<Map.Entry<String, TargetLag>> LAGS =
      CompactedBatch.<TargetLag>keyedTable("target_lags", "name_digest")
          .with("name_digest", row -> RecordKeys.digest(row.getValue().getDynamicTable()))
          .with("dynamic_table", row -> row.getValue().getDynamicTable())
          .with("lag_seconds", row -> row.getValue().getSeconds());

  private static final TableMapping<Map.Entry<String, AutoSuspendSetting>> AUTO_SUSPENDS =
      CompactedBatch.<AutoSuspendSetting>keyedTable("auto_suspend_history", "since_ms")
          .withFields(
              AutoSuspendSetting.getClassSchema(), Map.Entry::getValue, "since_ms, seconds");
  static final TableMapping<LogRecord<SuspensionRecord>> SUSPENSIONS =
      LogRecord.<SuspensionRecord>table("suspensions")
          .withFields(
              SuspendCommand.getClassSchema(),
              step -> step.value().getCommand(),
              """
              account, warehouse, issued_at_ms, resumed_at_ms, auto_suspend_seconds,
              nanocredits_per_hour""")
          .withFields(
              SuspensionRecord.getClassSchema(),
              LogRecord::value,
              "at_ms, outcome, reason, clusters");

  private WarehouseTables() {}

  static void apply(DatabaseSession session, List<MirroredRecord<WarehouseState>> changes) {
    CompactedBatch<WarehouseState> latest = CompactedBatch.of(changes);
    latest.writeTo(session, WAREHOUSES);
    latest.writeTo(session, AUTO_SUSPENDS, WarehouseState::getAutoSuspendHistory);
    latest.writeTo(
        session, LAGS, state -> state.getSetup() == null ? List.of() : state.getSetup().getLags());
  }
}
