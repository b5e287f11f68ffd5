package dev.sluice.builder.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

class RocksBudgetTest {
  private static final String USAGE = "rocksdb.block-cache-usage";

  @TempDir Path folder;

  @Test
  void whatOneStoreBuffersCountsAgainstTheCacheOfAll() throws RocksDBException {
    RocksDB.loadLibrary();
    try (Options first = options();
        Options second = options();
        RocksDB busy = RocksDB.open(first, folder.resolve("busy").toString());
        RocksDB idle = RocksDB.open(second, folder.resolve("idle").toString())) {
      long before = idle.getLongProperty(USAGE);
      busy.put(new byte[1], new byte[4 << 20]);

      assertThat(idle.getLongProperty(USAGE) - before).isGreaterThan(3 << 20);
    }
  }

  private static Options options() {
    Options options =
        new Options().setCreateIfMissing(true).setTableFormatConfig(new BlockBasedTableConfig());
    new RocksBudget()
        .setConfig("store", options, Map.of(RocksBudget.BYTES, RocksBudget.bytes(false)));
    return options;
  }
}
