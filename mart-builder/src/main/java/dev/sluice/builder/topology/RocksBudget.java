package dev.sluice.builder.topology;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Holds all stores of a process to one budget of memory outside the heap. */
public final class RocksBudget implements RocksDBConfigSetter {
  /** The setting that carries the budget in bytes. The first store to open decides. */
  static final String BYTES = "sluice.rocksdb.bytes";

  private static final int SHARE_OF_MEMORY = 5;
  private static final long ENOUGH_FOR_A_COMMAND = 384 << 20;
  private static final long LARGEST_WRITE_BUFFER = 64 << 20;
  private static @Nullable Budget budget;

  private record Budget(long bytes, Cache cache, WriteBufferManager writeBuffers) {}

  /** Returns a share of the container's limit, or else of the machine's memory. */
  static long bytes(boolean service) {
    long share =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
            / SHARE_OF_MEMORY;
    return service ? share : Math.min(share, ENOUGH_FOR_A_COMMAND);
  }

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    Budget shared = budget((Long) requireNonNull(settings.get(BYTES)));
    BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
    tables.setBlockCache(shared.cache).setBlockSize(16 << 10);
    options.setTableFormatConfig(tables);
    options
        .setWriteBufferManager(shared.writeBuffers)
        .setWriteBufferSize(Math.min(LARGEST_WRITE_BUFFER, shared.bytes / 6));
    options.setCompressionType(CompressionType.NO_COMPRESSION);
    options.setKeepLogFileNum(2);
  }

  @Override
  public void close(String store, Options options) {
    // The cache and the buffer manager outlive every store.
  }

  private static synchronized Budget budget(long bytes) {
    if (budget == null) {
      Cache cache = new LRUCache(bytes);
      budget = new Budget(bytes, cache, new WriteBufferManager(bytes / 6 * 5, cache));
    }
    return budget;
  }
}
