package dev.snowfence.streams.store;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionOptions;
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

  /** Small, since the core itself remembers what each poll reads again. */
  private static final Cache ACCOUNT_CACHE = new LRUCache(32 * 1024 * 1024);

  /** For all other stores together, their indexes and filters included. */
  private static final Cache CACHE = new LRUCache(128 * 1024 * 1024);

  private static final CompressionOptions FASTEST = new CompressionOptions().setLevel(1);

  private static final int LEAST_BLOB_BYTES = 1024;
  private static final int ACCOUNT_BLOCK_BYTES = 32 * 1024;

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    apply(options);
    if (store.equals(TaskStore.ACCOUNTS)) {
      options.setCompressionType(CompressionType.ZSTD_COMPRESSION);
      options.setCompressionOptions(FASTEST);
      options.setTableFormatConfig(
          ((BlockBasedTableConfig) options.tableFormatConfig())
              .setBlockCache(ACCOUNT_CACHE)
              .setBlockSize(ACCOUNT_BLOCK_BYTES));
      options.setMinBlobSize(TaskStore.LONG_ACCOUNT_VALUE);
    }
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
