package dev.snowfence.reporting.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.snowfence.core.dbt.DbtProjects;
import dev.snowfence.core.owners.ObjectTags;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.InsightDayRow;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TableDayRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.events.TransferRow;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/** Writes the rows of the billing and metadata topics, each kind to its own table. */
public final class MetadataTables {
  /** What a value of either topic holds. */
  private record Row(String account, Origin origin, Object fields) {}

  /** The table for the rows of one kind. */
  private record Table(Schema kind, TableMapping<Map.Entry<String, Row>> mapping) {
    /** Takes its fields as {@link TableMapping#withFields} does. */
    static Table of(String name, Schema kind, String fields) {
      return new Table(
          kind,
          CompactedBatch.<Row>keyedTable(name)
              .with("account", row -> row.getValue().account)
              .withFields(kind, row -> (IndexedRecord) row.getValue().fields, fields));
    }

    static Table observed(String name, Schema kind, String fields) {
      return of(name, kind, fields).with("observed_at_ms", row -> row.origin.getObservedAt());
    }

    Table with(String column, TableMapping.Field<Row> field) {
      return new Table(kind, mapping.with(column, row -> field.of(row.getValue())));
    }

    Table withImported() {
      return with("imported", row -> row.origin.getWriter() == Writer.IMPORT);
    }

    void write(DatabaseSession session, CompactedBatch<Row> latest) {
      latest.writeTo(
          session,
          mapping,
          row -> ((IndexedRecord) row.fields).getSchema().equals(kind) ? List.of(row) : List.of());
    }
  }

  private static final ImmutableList<Table> BILLING =
      ImmutableList.of(
          Table.observed(
                  "service_days",
                  ServiceDayRow.getClassSchema(),
                  "service, day_ms, compute_nanocredits, used_nanocredits, billed_nanocredits")
              .withImported(),
          Table.observed(
              "rates",
              RateRow.getClassSchema(),
              "day_ms, account_name, service, usage_type, per_credit, currency"));

  private static final ImmutableList<Table> METADATA =
      ImmutableList.of(
          Table.observed(
              "storage_days", StorageRow.getClassSchema(), "day_ms, table_bytes, stage_bytes"),
          Table.observed(
              "database_days",
              DatabaseStorageRow.getClassSchema(),
              "day_ms, database_name, table_bytes"),
          Table.observed(
              "transfers",
              TransferRow.getClassSchema(),
              "started_at_ms, transfer_type, from_region, to_region, sent_bytes"),
          Table.observed(
                  "invoice_rows",
                  InvoiceRow.getClassSchema(),
                  "day_ms, account_name, service, billing_type, rating_type, adjustment, quantity, amount, currency")
              .withImported(),
          Table.observed(
              "contract_balances",
              BalanceRow.getClassSchema(),
              "contract, day_ms, currency, balance_cents, on_demand_cents"),
          Table.observed(
              "contract_items",
              ContractItemRow.getClassSchema(),
              "contract, item, first_day_ms, last_day_ms, currency, cents"),
          Table.observed(
              "object_tags",
              ObjectTagRow.getClassSchema(),
              "domain, object, tag, value, dropped_at_ms"),
          Table.observed(
              "insight_days",
              InsightDayRow.getClassSchema(),
              "day_ms, query_hash, insight, queries"),
          Table.observed(
              "table_days",
              TableDayRow.getClassSchema(),
              "day_ms, table_name, table_id, reads, writes, write_query_id"),
          Table.observed(
              "table_sizes",
              TableSizeRow.getClassSchema(),
              "table_name, table_id, created_at_ms, table_bytes"),
          Table.observed(
                  "dbt_nodes",
                  DbtNodeRow.getClassSchema(),
                  "project, id AS node_id, alias, owner, group AS group_name")
              .with("tags", row -> String.join("\n", ((DbtNodeRow) row.fields).getTags()))
              .with("parents", row -> String.join("\n", ((DbtNodeRow) row.fields).getParents())));

  private static final Labels NO_LABELS = Labels.newBuilder().build();
  private static final Splitter LINES = Splitter.on('\n').omitEmptyStrings();

  private MetadataTables() {}

  /** The tables that {@link #apply} writes. */
  static String[] names() {
    return METADATA.stream().map(table -> table.mapping.name).toArray(String[]::new);
  }

  static void apply(DatabaseSession session, List<MirroredRecord<MetadataRow>> changes) {
    CompactedBatch<Row> latest =
        CompactedBatch.of(changes)
            .map(value -> new Row(value.getAccount(), value.getOrigin(), value.getRow()));
    METADATA.forEach(table -> table.write(session, latest));
  }

  static void applyBilling(
      DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<BillingRow>> changes) {
    CompactedBatch<Row> latest =
        CompactedBatch.of(changes)
            .map(value -> new Row(value.getAccount(), value.getOrigin(), value.getRow()));
    BILLING.forEach(table -> table.write(session, latest));
    IdentityHashMap<Row, LabelSetWriter.Ids> labels = new IdentityHashMap<>();
    for (Row row : latest.values().values()) {
      if (row.fields instanceof ServiceHourRow hour) {
        labels.put(row, sets.ids(row.account, SpendScope.of(hour), NO_LABELS));
      }
    }
    sets.store(session);
    Table.of(
            "service_hours",
            ServiceHourRow.getClassSchema(),
            "service, hour_ms, compute_nanocredits, cloud_nanocredits, object, database AS database_name, schema_name")
        .with("label_set", row -> requireNonNull(labels.get(row)).labelSet())
        .write(session, latest);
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
}
