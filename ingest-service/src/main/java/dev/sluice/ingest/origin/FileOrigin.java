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

/** A file or a named pipe. */
record FileOrigin(Path path, String name) implements Origin {
  /** File times are coarse, so a second write within this span could leave them as they are. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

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
    try {
      Map<String, Object> attributes =
          Files.readAttributes(path, "unix:size,lastModifiedTime,ctime,ino");
      return Files.isRegularFile(path)
              && attributes.get("ctime") instanceof FileTime changed
              && changed.toInstant().plus(SETTLING_TIME).isBefore(now)
          ? Optional.of(new TreeMap<>(attributes).toString())
          : Optional.empty();
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty(); // The file is then read, which reports any real fault.
    }
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public InputStream open() throws IOException {
    // The stream of Files.newInputStream seeks, which fails on a pipe.
    return new FileInputStream(path.toFile());
  }
}
