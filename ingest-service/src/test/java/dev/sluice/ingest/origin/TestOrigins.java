package dev.sluice.ingest.origin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Lists and reads the origins of one entry. */
final class TestOrigins {
  private TestOrigins() {}

  /** Takes the entry as it stands in a YAML flow list. */
  static List<Found> list(Path folder, String entry) {
    Path file = folder.resolve("sluice.yaml");
    try {
      Files.writeString(
          file,
          "name: p\ndatasets: {d: {mode: mutation, mutation_key: a, columns: {a: text}, deliveries: ["
              + entry
              + "]}}");
      Project project = ProjectFolder.read(folder, Map.of());
      Files.delete(file);
      return Origins.of(project).list(project.dataset("d").deliveries().get(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Origin one(Path folder, String entry) {
    List<Found> found = list(folder, entry);
    assertThat(found).hasSize(1);
    return found.get(0).origin();
  }

  static String fetch(Origin origin) throws IOException {
    try (Spool spool = new Spool(origin)) {
      return new String(spool.open().readAllBytes(), UTF_8);
    }
  }
}
