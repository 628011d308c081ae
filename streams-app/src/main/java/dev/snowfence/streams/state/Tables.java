package dev.snowfence.streams.state;

import org.apache.avro.specific.SpecificRecord;

/** Where the core keeps its state: a Kafka Streams store, or memory in a backtest. */
public interface Tables {
  /** The name is stored with every row, so it is short, and never changes. */
  <V extends SpecificRecord> Table<V> open(String name, Class<V> type);

  <V extends SpecificRecord> Lists<V> openLists(String name, Class<V> type);
}
