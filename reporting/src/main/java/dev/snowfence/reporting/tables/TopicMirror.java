package dev.snowfence.reporting.tables;

import com.google.common.collect.ImmutableList;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;

/** A topic, and how the tables that mirror it are kept. */
public final class TopicMirror<V extends SpecificRecord> {
  public static final ImmutableList<TopicMirror<?>> ALL =
      ImmutableList.of(
          new TopicMirror<>(Topics.REPLAYS, GenerationTables::apply),
          new TopicMirror<>(Topics.COSTS, CostTables::applyCosts, "hourly_costs"),
          new TopicMirror<>(
              Topics.QUERY_COSTS,
              QueryTables::apply,
              "query_rows",
              "query_hour_parts",
              "query_key_ranges",
              "query_traits",
              "query_places"),
          new TopicMirror<>(Topics.WAREHOUSE_HOURS, CostTables::applyWarehouses, "warehouse_hours"),
          new TopicMirror<>(
              Topics.BILLING,
              MetadataTables::applyBilling,
              "service_days",
              "service_hours",
              "rates"),
          new TopicMirror<>(
              Topics.INCIDENTS, IncidentTables::applyIncidents, "incidents", "incident_hours"),
          new TopicMirror<>(Topics.METADATA, MetadataTables::apply, MetadataTables.names()),
          ofLog(Topics.ALERTS, IncidentTables.ALERTS),
          new TopicMirror<>(
              Topics.WAREHOUSES,
              WarehouseTables::apply,
              "warehouses",
              "target_lags",
              "auto_suspend_history"),
          ofLog(Topics.ACTIONS, IncidentTables.ACTIONS),
          new TopicMirror<>(
              Topics.CLOSINGS, ChargebackTables::applyClosings, "closings", "closed_entries"),
          new TopicMirror<>(
              Topics.CHARGEBACK,
              ChargebackTables::applyChargeback,
              "chargeback_rows",
              "chargeback_labels"),
          ofLog(Topics.SUSPENSIONS, WarehouseTables.SUSPENSIONS),
          new TopicMirror<>(Topics.IMPORTS, ImportTables::apply, "unfinished_imports"),
          // The sources table is never emptied, since a dead source's last poll may have expired.
          new TopicMirror<>(Topics.POLLS, GenerationTables::applyPolls, "settled_polls"));

  private interface Writer<V> {
    void write(DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<V>> changes);
  }

  private final Topic<V> topic;
  private final Writer<V> writer;
  private final List<String> tables;

  private TopicMirror(
      Topic<V> topic,
      BiConsumer<DatabaseSession, List<MirroredRecord<V>>> writer,
      String... tables) {
    this(topic, (session, sets, changes) -> writer.accept(session, changes), tables);
  }

  private TopicMirror(Topic<V> topic, Writer<V> writer, String... tables) {
    this.topic = topic;
    this.writer = writer;
    this.tables = List.of(tables);
  }

  private static <V extends SpecificRecord> TopicMirror<V> ofLog(
      Topic<V> topic, TableMapping<LogRecord<V>> table) {
    return new TopicMirror<>(
        topic, (session, changes) -> table.upsert(session, LogRecord.of(changes)), table.name);
  }

  /** The mirror of a topic that has one. */
  @SuppressWarnings("unchecked") // A mirror has its topic's type.
  public static <V extends SpecificRecord> TopicMirror<V> of(Topic<V> topic) {
    return (TopicMirror<V>) ALL.stream().filter(m -> m.topic.equals(topic)).findAny().orElseThrow();
  }

  public Topic<V> topic() {
    return topic;
  }

  /** Applies the changes in order. The label sets must be no older than the transaction. */
  public void apply(DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<V>> changes) {
    if (!changes.isEmpty()) {
      writer.write(session, sets, changes);
      sets.boundMemory();
    }
  }

  /** Readies the tables for the topic to be read from its start. What is on record stays. */
  public void clear(DatabaseSession session) {
    if (!isRecord()) {
      tables.forEach(table -> session.update("DELETE FROM " + table));
    }
  }

  /**
   * Moves the record's steps below 0, out of the way of the offsets of a topic that was made anew.
   */
  public void makeRoomForNewTopic(DatabaseSession session) {
    if (isRecord()) {
      for (String table : tables) {
        long lowest = Math.min(0, session.number(Sql.of("SELECT MIN(step) FROM " + table)));
        long highest = session.number(Sql.of("SELECT MAX(step) FROM " + table));
        session.update("UPDATE " + table + " SET step = step - ?", highest - lowest + 1);
      }
    }
  }

  /** Empties every table that the topics can fill again. */
  public static void clearAll(DatabaseSession session) {
    ALL.forEach(mirror -> mirror.clear(session));
    session.update("DELETE FROM label_sets");
    session.update("DELETE FROM dag_runs");
  }

  /** The tables may then hold what their topic has lost. */
  private boolean isRecord() {
    return topic.keeping() == Topic.RetentionPolicy.WHOLE;
  }
}
