package dev.sluice.ingest.singer.csv;

import static java.util.Objects.requireNonNull;

import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.ingest.singer.protocol.MessageReader;
import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes each stream that has rows to a CSV file. */
public final class CsvTarget {
  private static final int MAX_STEM_BYTES = 200;

  private final Path folder;
  private final CsvStyle style;
  private final String started;
  private final UniqueNames stems = new UniqueNames(MAX_STEM_BYTES, List.of());
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Map<String, CsvFile> files = new HashMap<>();

  public CsvTarget(Config config, LocalDateTime start) {
    folder = Path.of(Config.expandHome(config.text("destination_path").orElse("")));
    style = CsvStyle.read(config);
    started = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss").format(start);
    config.accept("disable_collection");
  }

  /** Writes all messages, and returns the last state once the files are on disk. */
  public Optional<String> write(MessageReader messages) {
    Optional<String> state = Optional.empty();
    try {
      try {
        for (Optional<Message> next = messages.next(); next.isPresent(); next = messages.next()) {
          if (next.get() instanceof Message.Row row) {
            file(row.stream()).write(row.members(), requireNonNull(shapes.get(row.stream())));
          } else if (next.get() instanceof Message.Schema schema) {
            shapes.put(schema.stream(), schema.shape());
          } else if (next.get() instanceof Message.State latest) {
            state = Optional.of(latest.json());
          }
        }
      } finally {
        for (CsvFile file : files.values()) {
          file.finish();
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ConfigurationException(
          "Cannot write to %s, the 'destination_path': %s".formatted(folder.toAbsolutePath(), e),
          e);
    }
    return state;
  }

  private CsvFile file(String stream) throws IOException {
    CsvFile file = files.get(stream);
    if (file == null) {
      Files.createDirectories(folder.toAbsolutePath());
      Path path;
      do {
        path =
            folder.resolve(
                stems.take(stream.replaceAll("[/\\\\\\p{Cc}]", "_")) + "-" + started + ".csv");
      } while (Files.exists(path));
      file = new CsvFile(path, style);
      files.put(stream, file);
    }
    return file;
  }
}
