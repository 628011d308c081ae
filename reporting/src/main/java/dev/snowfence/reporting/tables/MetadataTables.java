package dev.snowfence.reporting.tables;

import com.google.common.base.Splitter;
import dev.snowfence.core.dbt.DbtProjects;
import dev.snowfence.core.owners.ObjectTags;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.InsightDayRow;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TableDayRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.events.TransferRow;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/** Writes the rows of the metadata topic, each kind to its own table. */
public final class MetadataTables {
  private static final TableMapping<Map.Entry<String, MetadataRow>> STORAGE =
      table("storage_days", StorageRow.getClassSchema(), "day_ms, table_bytes, stage_bytes");
  private static final TableMapping<Map.Entry<String, MetadataRow>> DATABASES =
      table(
          "database_days",
          DatabaseStorageRow.getClassSchema(),
          "day_ms, database_name, table_bytes");
  private static final TableMapping<Map.Entry<String, MetadataRow>> TRANSFERS =
      table(
          "transfers",
          TransferRow.getClassSchema(),
          "started_at_ms, transfer_type, from_region, to_region, sent_bytes");
  private static final TableMapping<Map.Entry<String, MetadataRow>> INVOICE =
      table(
              "invoice_rows",
              InvoiceRow.getClassSchema(),
              "day_ms, account_name, service, billing_type, rating_type, adjustment, quantity, amount, currency")
          .with("imported", row -> row.getValue().getOrigin().getWriter() == Writer.IMPORT);

  private static final TableMapping<Map.Entry<String, MetadataRow>> BALANCES =
      table(
          "contract_balances",
          BalanceRow.getClassSchema(),
          "contract, day_ms, currency, balance_cents, on_demand_cents");

  private static final TableMapping<Map.Entry<String, MetadataRow>> ITEMS =
      table(
          "contract_items",
          ContractItemRow.getClassSchema(),
          "contract, item, first_day_ms, last_day_ms, currency, cents");

  private static final TableMapping<Map.Entry<String, MetadataRow>> TAGS =
      table(
          "object_tags",
          ObjectTagRow.getClassSchema(),
          "domain, object, tag, value, dropped_at_ms");
  private static final TableMapping<Map.Entry<String, MetadataRow>> INSIGHTS =
      table("insight_days", InsightDayRow.getClassSchema(), "day_ms, query_hash, insight, queries");
  private static final TableMapping<Map.Entry<String, MetadataRow>> TABLE_DAYS =
      table(
          "table_days",
          TableDayRow.getClassSchema(),
          "day_ms, table_name, table_id, reads, writes, write_query_id");
  private static final TableMapping<Map.Entry<String, MetadataRow>> TABLE_SIZES =
      table(
          "table_sizes",
          TableSizeRow.getClassSchema(),
          "table_name, table_id, created_at_ms, table_bytes");

  private static final TableMapping<Map.Entry<String, MetadataRow>> DBT_NODES =
      table(
              "dbt_nodes",
              DbtNodeRow.getClassSchema(),
              "project, id AS node_id, alias, owner, group AS group_name")
          .with("tags", row -> String.join("\n", ((DbtNodeRow) row.getValue().getRow()).getTags()))
          .with(
              "parents",
              row -> String.join("\n", ((DbtNodeRow) row.getValue().getRow()).getParents()));
  private static final Splitter LINES = Splitter.on('\n').omitEmptyStrings();

  private MetadataTables() {}

  static void apply(DatabaseSession session, List<TopicChange<MetadataRow>> changes) {
    CompactedBatch<MetadataRow> latest = CompactedBatch.of(changes);
    latest.writeTo(session, STORAGE, ofKind(StorageRow.class));
    latest.writeTo(session, DATABASES, ofKind(DatabaseStorageRow.class));
    latest.writeTo(session, TRANSFERS, ofKind(TransferRow.class));
    latest.writeTo(session, INVOICE, ofKind(InvoiceRow.class));
    latest.writeTo(session, BALANCES, ofKind(BalanceRow.class));
    latest.writeTo(session, ITEMS, ofKind(ContractItemRow.class));
    latest.writeTo(session, TAGS, ofKind(ObjectTagRow.class));
    latest.writeTo(session, DBT_NODES, ofKind(DbtNodeRow.class));
    latest.writeTo(session, INSIGHTS, ofKind(InsightDayRow.class));
    latest.writeTo(session, TABLE_DAYS, ofKind(TableDayRow.class));
    latest.writeTo(session, TABLE_SIZES, ofKind(TableSizeRow.class));
  }

  public static ObjectTags tags(DatabaseSession session) {
    ObjectTags tags = new ObjectTags();
    session.forEach(
        Sql.of("SELECT * FROM object_tags"),
        row ->
            tags.add(
                row.getString("account"),
                DatabaseSession.time(row, "observed_at_ms"),
                new ObjectTagRow(
                    row.getString("domain"),
                    row.getString("object"),
                    row.getString("tag"),
                    row.getString("value"),
                    DatabaseSession.nullableTime(row, "dropped_at_ms"))));
    return tags;
  }

  public static DbtProjects dbtProjects(DatabaseSession session) {
    DbtProjects projects = new DbtProjects();
    session.forEach(
        Sql.of("SELECT * FROM dbt_nodes"),
        row ->
            projects.add(
                row.getString("account"),
                DatabaseSession.time(row, "observed_at_ms"),
                new DbtNodeRow(
                    row.getString("project"),
                    row.getString("node_id"),
                    row.getString("alias"),
                    row.getString("owner"),
                    row.getString("group_name"),
                    LINES.splitToList(row.getString("tags")),
                    LINES.splitToList(row.getString("parents")))));
    return projects;
  }

  private static Function<MetadataRow, List<MetadataRow>> ofKind(Class<?> kind) {
    return value -> kind.isInstance(value.getRow()) ? List.of(value) : List.of();
  }

  private static TableMapping<Map.Entry<String, MetadataRow>> table(
      String name, Schema kind, String fields) {
    return CompactedBatch.<MetadataRow>keyedTable(name)
        .with("account", row -> row.getValue().getAccount())
        .with("observed_at_ms", row -> row.getValue().getOrigin().getObservedAt())
        .withFields(kind, row -> (IndexedRecord) row.getValue().getRow(), fields);
  }
}
