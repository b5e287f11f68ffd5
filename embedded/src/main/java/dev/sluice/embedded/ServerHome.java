package dev.sluice.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.OptionalInt;

/** The folder of one server. Nothing in it depends on where it is, so it can be moved. */
record ServerHome(Path directory, Service service) {
  private static final long LOG_LIMIT_BYTES = 4 << 20;

  static ServerHome of(Path stateDirectory, Service service) {
    return new ServerHome(stateDirectory.resolve(service.name().toLowerCase(Locale.ROOT)), service);
  }

  Path data() {
    return directory.resolve("data");
  }

  Path lock() {
    return directory.resolve("lock");
  }

  Path log() {
    return directory.resolve("server.log");
  }

  /** Holds the address of the latest start, whether or not the server is still up. */
  Path address() {
    return directory.resolve("address");
  }

  /** Returns the port of the latest start. */
  OptionalInt port() throws IOException {
    if (!Files.exists(address())) {
      return OptionalInt.empty();
    }
    return Loopback.portOf(Files.readString(address()));
  }

  void rotateLogIfFull() throws IOException {
    if (log().toFile().length() > LOG_LIMIT_BYTES) {
      rotateLog();
    }
  }

  /** Copies and truncates, because running processes keep the file open for appending. */
  void rotateLog() throws IOException {
    if (Files.exists(log())) {
      Files.copy(log(), directory.resolve("server.log.1"), StandardCopyOption.REPLACE_EXISTING);
      try (FileChannel channel = FileChannel.open(log(), StandardOpenOption.WRITE)) {
        channel.truncate(0);
      }
    }
  }

  String describe() {
    return "the embedded " + service.title() + " in " + directory;
  }
}
