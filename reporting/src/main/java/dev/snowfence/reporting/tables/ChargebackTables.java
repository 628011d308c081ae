package dev.snowfence.reporting.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.MonthClosing;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.DictionaryTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the closed months, and the chargeback as it was last published. */
final class ChargebackTables {
  private static final TableMapping<MonthClosing> CLOSINGS =
      new TableMapping<MonthClosing>("closings", "month_ms")
          .withFields(
              MonthClosing.getClassSchema(), part -> part, "month_ms, closed_by, closed_at_ms");

  private static final TableMapping<Map.Entry<String, ChargebackEntry>> CLOSED =
      entries("closed_entries").with("labels", row -> labels(row.getValue()));

  private static final ImmutableList<String> LABEL_COLUMNS =
      ImmutableList.of(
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
          "role_name");

  private ChargebackTables() {}

  /** A part is written again only with the same entries under another account's name. */
  static void applyClosings(DatabaseSession session, List<MirroredRecord<MonthClosing>> changes) {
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

  static void applyChargeback(
      DatabaseSession session, List<MirroredRecord<ChargebackEntry>> changes) {
    CompactedBatch<ChargebackEntry> latest = CompactedBatch.of(changes);
    DictionaryTable dictionary =
        new DictionaryTable(
            "chargeback_labels",
            "id",
            Lists.asList("hash", "labels", LABEL_COLUMNS.toArray(String[]::new)));
    Map<Map<String, String>, DictionaryTable.Entry> labels = new HashMap<>();
    for (ChargebackEntry entry : latest.values().values()) {
      labels.computeIfAbsent(
          entry.getLabels(), unused -> dictionary.hashedEntry(labelCells(entry)));
    }
    dictionary.store(session);
    latest.writeTo(
        session,
        entries("chargeback_rows")
            .with("labels_id", row -> requireNonNull(labels.get(row.getValue().getLabels())).id()));
  }

  private static TableMapping<Map.Entry<String, ChargebackEntry>> entries(String name) {
    return CompactedBatch.<ChargebackEntry>keyedTable(name)
        .withFields(
            ChargebackEntry.getClassSchema(),
            Map.Entry::getValue,
            "month_ms, day_ms, account, service, owner, nanocredits, bytes, cost, currency, estimated, closed");
  }

  private static String labels(ChargebackEntry entry) {
    return requireNonNullElse(LabelSetWriter.json(entry.getLabels()), "{}");
  }

  private static List<@Nullable String> labelCells(ChargebackEntry entry) {
    List<@Nullable String> cells = new ArrayList<>(List.of(labels(entry)));
    LABEL_COLUMNS.forEach(column -> cells.add(entry.getLabels().get(column.replace("_name", ""))));
    return cells;
  }
}
