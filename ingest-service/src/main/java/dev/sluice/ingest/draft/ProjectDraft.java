package dev.sluice.ingest.draft;

import dev.sluice.ingest.format.Survey;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.ingest.origin.Spool;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/** Drafts a {@code sluice.yaml} from sample files. Those of one shape become one dataset. */
public final class ProjectDraft {
  private ProjectDraft() {}

  /** Takes the project's folder, and paths or addresses as the command line gives them. */
  public static String of(Path directory, List<String> files) {
    List<Spool> downloads = new ArrayList<>();
    try {
      Map<Survey, List<Sample>> byShape = new LinkedHashMap<>();
      for (String file : new LinkedHashSet<>(files)) {
        Sample sample = sample(directory, file, downloads);
        byShape.computeIfAbsent(sample.survey(), unused -> new ArrayList<>()).add(sample);
      }
      List<String> lines = new ArrayList<>();
      lines.add(
          "# Drafted from sample files. Check the modes, keys and types before the first `sluice run`.");
      lines.add(
          "name: "
              + Spelling.table(
                  String.valueOf(directory.getFileName()),
                  "project",
                  new HashSet<>(Set.of("public"))));
      lines.add("time_zone: UTC  # of periods, and of times without an offset");
      lines.add("datasets:");
      Set<String> taken = new HashSet<>();
      for (List<Sample> samples : byShape.values()) {
        lines.add("  " + Spelling.table(samples.get(0).subject(), "data", taken) + ":");
        new DatasetDraft(samples).yaml().forEach(line -> lines.add("    " + line));
      }
      return String.join("\n", lines) + "\n";
    } catch (IOException e) {
      throw new RefusedException("Cannot read the samples: " + e.getMessage(), e);
    } finally {
      downloads.forEach(IOUtils::closeQuietly);
    }
  }

  private static Sample sample(Path directory, String file, List<Spool> downloads)
      throws IOException {
    Origin origin = Origins.named(file, List.of());
    if (origin.isRemote()) {
      Spool download = new Spool(origin);
      downloads.add(download);
      return new Sample(download, origin.location(), Survey.of(download));
    }
    if (origin.sizeBytes().isEmpty()) {
      throw new ConfigurationException(
          "Cannot draft from a pipe, which no project could name; save it as a file");
    }
    Path path = Path.of(file).toAbsolutePath().normalize();
    boolean relative = path.startsWith(directory) || !Path.of(file).isAbsolute();
    return new Sample(
        origin, (relative ? directory.relativize(path) : path).toString(), Survey.of(origin));
  }
}
