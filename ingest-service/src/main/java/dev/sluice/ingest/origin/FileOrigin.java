package dev.sluice.ingest.origin;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * A file or a named pipe.
 *
 * @param frozen the stamp that it must still have when it has been read
 */
record FileOrigin(Path path, String name, Optional<String> frozen) implements Origin {
  /** File times are coarse, so a second write within this span could leave them as they are. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

  FileOrigin(Path path, String name) {
    this(path, name, Optional.empty());
  }

  FileOrigin frozenAt(String stamp) {
    return new FileOrigin(path, name, Optional.of(stamp));
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public OptionalLong sizeBytes() {
    return Files.isRegularFile(path)
        ? OptionalLong.of(path.toFile().length())
        : OptionalLong.empty();
  }

  @Override
  public Optional<String> fingerprint() {
    return fingerprintAt(Instant.now());
  }

  Optional<String> fingerprintAt(Instant now) {
    String stamp = stamp();
    return changedAt()
        .filter(changed -> Files.isRegularFile(path) && changed.plus(SETTLING_TIME).isBefore(now))
        .map(changed -> stamp);
  }

  /** Returns its size, times and inode. */
  String stamp() {
    return new TreeMap<>(attributes()).toString();
  }

  Optional<Instant> changedAt() {
    return attributes().get("ctime") instanceof FileTime changed
        ? Optional.of(changed.toInstant())
        : Optional.empty();
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public InputStream open() throws IOException {
    // The stream of Files.newInputStream seeks, which fails on a pipe.
    InputStream content = new FileInputStream(path.toFile());
    return frozen.isEmpty()
        ? content
        : new CheckedAtEnd(content, bytes -> requireUnchanged(), content);
  }

  private void requireUnchanged() throws IOException {
    if (!frozen.equals(Optional.of(stamp()))) {
      throw new IOException("it changed while it was read, and is taken again once it has rested");
    }
  }

  private Map<String, Object> attributes() {
    try {
      return Files.readAttributes(path, "unix:size,lastModifiedTime,ctime,ino");
    } catch (IOException | UnsupportedOperationException e) {
      return Map.of(); // The file is then read, which reports any real fault.
    }
  }
}
