package dev.snowfence.reporting.tables;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MonthClosing;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.database.DatabaseSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/** Writes the rows about the bill, each kind to its own table. */
final class BillingTables {
  private static final TableMapping<Map.Entry<String, BillingRow>> DAYS =
      table(
              "service_days",
              ServiceDayRow.getClassSchema(),
              "service, day_ms, compute_nanocredits, used_nanocredits, billed_nanocredits")
          .with("observed_at_ms", day -> day.getValue().getOrigin().getObservedAt())
          .with("imported", day -> day.getValue().getOrigin().getWriter() == Writer.IMPORT);

  private static final TableMapping<Map.Entry<String, BillingRow>> RATES =
      table(
              "rates",
              RateRow.getClassSchema(),
              "day_ms, account_name, service, usage_type, per_credit, currency")
          .with("observed_at_ms", rate -> rate.getValue().getOrigin().getObservedAt());

  private static final TableMapping<MonthClosing> CLOSINGS =
      new TableMapping<MonthClosing>("closings", "month_ms")
          .withFields(
              MonthClosing.getClassSchema(), part -> part, "month_ms, closed_by, closed_at_ms");

  private static final TableMapping<Map.Entry<String, ChargebackEntry>> CLOSED =
      entries("closed_entries");

  private static final TableMapping<Map.Entry<String, ChargebackEntry>> CHARGEBACK =
      withLabelColumns(entries("chargeback_entries"));

  private BillingTables() {}

  /** A part is written again only with the same entries under another account's name. */
  static void applyClosings(DatabaseSession session, List<TopicChange<MonthClosing>> changes) {
    Map<String, ChargebackEntry> entries = new LinkedHashMap<>();
    List<MonthClosing> lastParts = new ArrayList<>();
    CompactedBatch.of(changes)
        .values()
        .forEach(
            (key, part) -> {
              for (int i = 0; i < part.getEntries().size(); i++) {
                entries.put(key + "/" + i, part.getEntries().get(i));
              }
              if (part.getPart() == part.getParts() - 1) {
                lastParts.add(part);
              }
            });
    CLOSED.upsert(session, entries.entrySet());
    CLOSINGS.upsert(session, lastParts);
  }

  static void applyChargeback(DatabaseSession session, List<TopicChange<ChargebackEntry>> changes) {
    CompactedBatch.of(changes).writeTo(session, CHARGEBACK);
  }

  private static TableMapping<Map.Entry<String, ChargebackEntry>> entries(String name) {
    return CompactedBatch.<ChargebackEntry>keyedTable(name)
        .withFields(
            ChargebackEntry.getClassSchema(),
            Map.Entry::getValue,
            "month_ms, day_ms, account, service, owner, nanocredits, bytes, cost, currency, estimated, closed")
        .with(
            "labels",
            row -> requireNonNullElse(LabelSetWriter.json(row.getValue().getLabels()), "{}"));
  }

  private static TableMapping<Map.Entry<String, ChargebackEntry>> withLabelColumns(
      TableMapping<Map.Entry<String, ChargebackEntry>> table) {
    for (String column :
        List.of(
            "warehouse",
            "object",
            "database_name",
            "workload",
            "project",
            "model",
            "target",
            "dag",
            "task",
            "tag",
            "user_name",
            "role_name")) {
      String label = column.replace("_name", "");
      table = table.with(column, row -> row.getValue().getLabels().get(label));
    }
    return table;
  }

  static void apply(
      DatabaseSession session, LabelSetWriter sets, List<TopicChange<BillingRow>> changes) {
    CompactedBatch<BillingRow> latest = CompactedBatch.of(changes);
    latest.writeTo(session, DAYS, ofKind(ServiceDayRow.class));
    latest.writeTo(session, hours(sets), ofKind(ServiceHourRow.class));
    latest.writeTo(session, RATES, ofKind(RateRow.class));
  }

  private static TableMapping<Map.Entry<String, BillingRow>> hours(LabelSetWriter sets) {
    Labels none = Labels.newBuilder().build();
    return table(
            "service_hours",
            ServiceHourRow.getClassSchema(),
            "service, hour_ms, compute_nanocredits, cloud_nanocredits, object,"
                + " database AS database_name, schema_name")
        .with(
            "label_set",
            row -> {
              SpendScope scope = SpendScope.of((ServiceHourRow) row.getValue().getRow());
              return sets.ids(row.getValue().getAccount(), scope, none).labelSet();
            });
  }

  private static Function<BillingRow, List<BillingRow>> ofKind(Class<?> kind) {
    return value -> kind.isInstance(value.getRow()) ? List.of(value) : List.of();
  }

  private static TableMapping<Map.Entry<String, BillingRow>> table(
      String name, Schema kind, String fields) {
    return CompactedBatch.<BillingRow>keyedTable(name)
        .with("account", row -> row.getValue().getAccount())
        .withFields(kind, row -> (IndexedRecord) row.getValue().getRow(), fields);
  }
}
