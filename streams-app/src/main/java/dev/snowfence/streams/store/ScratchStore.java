package dev.snowfence.streams.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowfence.core.encoding.ByteStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteOptions;

/** State on disk that starts empty, and is removed when it is closed. */
public final class ScratchStore implements ByteStore, AutoCloseable {

  private static final int BUFFER_BYTES = 16 * 1024 * 1024;

  static {
    RocksDB.loadLibrary();
  }

  private final Path directory;
  private final BloomFilter filter = new BloomFilter();
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
  private final Options options =
      new Options()
          .setCreateIfMissing(true)
          .setAvoidFlushDuringShutdown(true)
          .setWriteBufferSize(BUFFER_BYTES)
          .setBlobCompressionType(CompressionType.LZ4_COMPRESSION)
          .setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(filter));
  private final RocksDB database;

  /** Whatever a killed process left in the directory is removed first. */
  public ScratchStore(Path directory) throws IOException {
    this.directory = directory;
    remove(directory);
    RocksDbTuning.apply(options);
    try {
      database = RocksDB.open(options, Files.createDirectories(directory).toString());
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Removes a directory of state, if it is there. */
  public static void remove(Path directory) throws IOException {
    Utils.delete(directory.toFile());
  }

  @Override
  public byte @Nullable [] get(String key) {
    try {
      return database.get(key.getBytes(UTF_8));
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    try {
      if (value == null) {
        database.delete(unlogged, key.getBytes(UTF_8));
      } else {
        database.put(unlogged, key.getBytes(UTF_8), value);
      }
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    try (Slice end = new Slice(to.getBytes(UTF_8));
        ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
        RocksIterator found = database.newIterator(bounded)) {
      for (found.seek(from.getBytes(UTF_8)); found.isValid(); found.next()) {
        rows.accept(new String(found.key(), UTF_8), found.value());
      }
      found.status();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  private static UncheckedIOException failure(RocksDBException e) {
    return new UncheckedIOException(new IOException(e.getMessage()));
  }

  @Override
  public void close() throws IOException {
    try (filter;
        unlogged;
        options) {
      database.close();
    }
    remove(directory);
  }
}
