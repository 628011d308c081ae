package dev.snowfence.streams.state;

import org.apache.avro.specific.SpecificRecord;

/** Where the core keeps its state: a Kafka Streams store, or memory in a backtest. */
public interface Tables {
  /** The name is stored with every row, so it is short, and never changes. */
  <V extends SpecificRecord> Table<V> open(String name, Class<V> type);

  default <V extends SpecificRecord> Lookup<V> open(String name, Class<V> type, Grouping grouping) {
    return open(name, type);
  }

  <V extends SpecificRecord> Lists<V> openLists(String name, Class<V> type);
}
