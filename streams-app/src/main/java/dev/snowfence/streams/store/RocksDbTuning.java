package dev.snowfence.streams.store;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** RocksDB's settings, for memory that does not grow with the number of queries. */
public final class RocksDbTuning implements RocksDBConfigSetter {
  static {
    RocksDB.loadLibrary();
  }

  /** For all stores together, their indexes and filters included. */
  private static final Cache CACHE = new LRUCache(128 * 1024 * 1024);

  private static final int LEAST_BLOB_BYTES = 1024;

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    apply(options);
  }

  static void apply(Options options) {
    options.setCompressionType(CompressionType.LZ4_COMPRESSION);
    options.setTableFormatConfig(
        ((BlockBasedTableConfig) options.tableFormatConfig())
            .setBlockCache(CACHE)
            .setCacheIndexAndFilterBlocks(true)
            .setPinL0FilterAndIndexBlocksInCache(true)
            .setIndexType(IndexType.kTwoLevelIndexSearch)
            .setPartitionFilters(true));

    // Every new block is a look for a key that is not there.
    options.setOptimizeFiltersForHits(false);
    options.setMemtablePrefixBloomSizeRatio(0.02);
    options.setMemtableWholeKeyFiltering(true);

    // Blocks go to files of their own, so that compaction seldom copies them.
    options.setEnableBlobFiles(true);
    options.setMinBlobSize(LEAST_BLOB_BYTES);
    options.setEnableBlobGarbageCollection(true);
  }

  @Override
  public void close(String store, Options options) {}
}
