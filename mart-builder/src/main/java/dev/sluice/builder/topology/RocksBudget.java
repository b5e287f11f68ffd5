package dev.sluice.builder.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Holds all stores of a process to one budget of memory outside the heap. */
public final class RocksBudget implements RocksDBConfigSetter {
  private static final long TOTAL_BYTES = 384 << 20;
  private static final long WRITE_BUFFERS_BYTES = 320 << 20;

  private static final Cache CACHE = new LRUCache(TOTAL_BYTES);
  private static final WriteBufferManager WRITE_BUFFERS =
      new WriteBufferManager(WRITE_BUFFERS_BYTES, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
    tables.setBlockCache(CACHE).setBlockSize(16 << 10);
    options.setTableFormatConfig(tables);
    options.setWriteBufferManager(WRITE_BUFFERS).setWriteBufferSize(64 << 20);
    options.setCompressionType(CompressionType.NO_COMPRESSION);
    options.setKeepLogFileNum(2);
  }

  @Override
  public void close(String store, Options options) {
    // The cache and the buffer manager outlive every store.
  }
}
