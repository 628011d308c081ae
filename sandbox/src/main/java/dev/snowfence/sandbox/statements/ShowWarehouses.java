package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.parser.LikeClause;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.StatementResult;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.WarehouseSettings;
import dev.snowfence.sandbox.warehouse.WarehouseType;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** SHOW WAREHOUSES, whose flags and percentages are text. */
public final class ShowWarehouses {
  private static final List<ResultColumn> COLUMNS =
      ResultColumn.listOf(
          """
      name state type size min_cluster_count:int max_cluster_count:int started_clusters:int
      running:int queued:int is_default is_current is_interactive auto_suspend:int auto_resume
      available provisioning quiescing other created_on:ltz resumed_on:ltz updated_on:ltz owner
      comment enable_query_acceleration query_acceleration_max_scale_factor:int resource_monitor
      actives:int pendings:int failed:int suspended:int uuid scaling_policy owner_role_type
      resource_constraint generation max_query_performance_level query_throughput_multiplier:int
      disabled_reasons
      """);
  private static final List<ResultColumn> STANDARD_EDITION_COLUMNS =
      COLUMNS.stream()
          .filter(column -> !column.name().matches(".*(cluster|scaling|query_|disabled).*"))
          .toList();

  private ShowWarehouses() {}

  public static StatementResult run(SimulatedSession session, Tokens sql) {
    Predicate<String> like = LikeClause.read(sql);
    List<String> privileges = sql.accept("WITH PRIVILEGES") ? sql.list(Tokens::name) : List.of();
    sql.expectEnd();
    AccessControl.Rights rights = session.rights();
    Predicate<Securable> listed =
        warehouse ->
            like.test(warehouse.name())
                && rights.sees(warehouse)
                && privileges.stream().allMatch(privilege -> rights.has(privilege, warehouse));
    String current = session.warehouse().orElse("");
    return StatementResult.shown(
        session.account().isStandardEdition() ? STANDARD_EDITION_COLUMNS : COLUMNS,
        session.account().warehouses().stream()
            .filter(warehouse -> listed.test(Securable.warehouse(warehouse.name())))
            .map(
                warehouse ->
                    row(warehouse)
                        .set("is_current", warehouse.name().equals(current) ? "Y" : "N")));
  }

  private static SimulatedRow row(SimulatedWarehouse warehouse) {
    SimulatedWarehouse.Status status = warehouse.status();
    WarehouseSettings settings = warehouse.settings();
    SimulatedRow row =
        new SimulatedRow()
            .set("name", warehouse.name())
            .set("type", warehouse.type().name())
            .set("running", status.running())
            .set("queued", status.queued())
            .set("is_default", "N")
            .set("is_interactive", warehouse.type() == WarehouseType.INTERACTIVE ? "Y" : "N")
            .set("created_on", status.createdOn())
            .set("resumed_on", status.resumedOn())
            .set("updated_on", status.updatedOn())
            .set("owner", AccessControl.ADMIN)
            .set("owner_role_type", "ROLE")
            .set("comment", settings.text("COMMENT"))
            .set("resource_monitor", settings.text("RESOURCE_MONITOR"))
            .set("uuid", String.valueOf(warehouse.id()));
    if (warehouse.isAdaptive()) {
      return row.set("state", status.started() ? "ENABLED" : "DISABLED")
          .set("max_query_performance_level", settings.size().label())
          .set("query_throughput_multiplier", 2);
    }
    if (warehouse.type() == WarehouseType.STANDARD) {
      row.set("generation", settings.text("GENERATION"))
          .set("resource_constraint", "STANDARD_GEN_" + settings.text("GENERATION"));
    }
    Stream.of("provisioning", "quiescing", "other")
        .forEach(share -> row.set(share, status.started() ? "  0" : ""));
    return row.set("state", status.started() ? "STARTED" : "SUSPENDED")
        .set("size", settings.size().label())
        .set("min_cluster_count", settings.number("MIN_CLUSTER_COUNT"))
        .set("max_cluster_count", settings.number("MAX_CLUSTER_COUNT"))
        .set("started_clusters", status.started() ? status.clusters() : 0)
        .set("auto_suspend", settings.autoSuspendSeconds().orElse(null))
        .set("auto_resume", String.valueOf(settings.autoResume()))
        .set("available", status.started() ? "100" : "")
        .set(
            "enable_query_acceleration",
            settings.text("ENABLE_QUERY_ACCELERATION").toLowerCase(Locale.ROOT))
        .set(
            "query_acceleration_max_scale_factor",
            settings.number("QUERY_ACCELERATION_MAX_SCALE_FACTOR"))
        .set("scaling_policy", settings.text("SCALING_POLICY"));
  }
}
