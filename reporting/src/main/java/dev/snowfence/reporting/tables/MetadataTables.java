package dev.snowfence.reporting.tables;

import dev.snowfence.core.owners.ObjectTags;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/** Writes the rows about the contract and object tags, each kind to its own table. */
public final class MetadataTables {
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

  private MetadataTables() {}

  static void apply(DatabaseSession session, List<TopicChange<MetadataRow>> changes) {
    CompactedBatch<MetadataRow> latest = CompactedBatch.of(changes);
    latest.writeTo(session, BALANCES, ofKind(BalanceRow.class));
    latest.writeTo(session, ITEMS, ofKind(ContractItemRow.class));
    latest.writeTo(session, TAGS, ofKind(ObjectTagRow.class));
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
