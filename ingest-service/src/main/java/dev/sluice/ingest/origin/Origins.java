package dev.sluice.ingest.origin;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.FilePattern;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Place;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the origins of deliveries. */
public final class Origins {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final int NUMBER_WIDTH = 30;
  private static final Comparator<Found> ORDER =
      Comparator.comparingLong(
              (Found found) -> found.period().map(Period::startMicros).orElse(Micros.NEVER))
          .thenComparing(found -> withPaddedNumbers(found.origin().name()))
          .thenComparing(found -> found.origin().name());

  private Origins() {}

  public static Origin file(Path path) {
    Path file = path.toAbsolutePath();
    return new FileOrigin(file, Objects.toString(file.getFileName(), file.toString()));
  }

  public static Origin standardInput() {
    return new StandardInput();
  }

  /**
   * Returns the files of an entry, by the start of their period and then by name, with numbers in
   * their numeric order. A plain path is returned even if its file is missing.
   *
   * @throws RefusedException if a name holds a mistyped period, two files are for one period, or a
   *     folder cannot be read
   */
  public static List<Found> list(Path projectDirectory, DeliveryEntry entry, ZoneId zone) {
    if (!(entry.place() instanceof Place.Files files) || files.kind() != Place.Files.Kind.LOCAL) {
      throw new RefusedException(
          "Cannot read " + entry.place().label() + ": this release reads local files");
    }
    FilePattern pattern = new FilePattern(files.file());
    if (pattern.plain()) {
      return List.of(new Found(file(projectDirectory.resolve(files.file())), entry.period()));
    }
    Path folder = projectDirectory.resolve(pattern.folder()).toAbsolutePath();
    List<Found> found = new ArrayList<>();
    for (String name : matchingNames(folder, pattern)) {
      Origin origin = new FileOrigin(folder.resolve(name), name);
      try {
        found.add(
            new Found(
                origin,
                pattern.dated() ? Optional.of(pattern.period(name, zone)) : entry.period()));
      } catch (ConfigurationException e) {
        throw new RefusedException(
            "%s: %s. Rename or move the file, or change the pattern %s"
                .formatted(origin.location(), e.getMessage(), files.file()),
            e);
      }
    }
    found.sort(ORDER);
    refuseSharedPeriods(found);
    return List.copyOf(found);
  }

  private static void refuseSharedPeriods(List<Found> files) {
    Map<String, Origin> byPeriod = new HashMap<>();
    for (Found file : files) {
      Origin other =
          file.period().map(period -> byPeriod.put(period.identity(), file.origin())).orElse(null);
      if (other != null) {
        throw new RefusedException(
            "Cannot take both %s and %s for the period %s: a period has one file; move the other away"
                .formatted(
                    other.location(),
                    file.origin().location(),
                    file.period().orElseThrow().name()));
      }
    }
  }

  private static List<String> matchingNames(Path folder, FilePattern pattern) {
    List<String> names = new ArrayList<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return needed(directory) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isOther() && !file.equals(folder) && pattern.matches(name(file))) {
              names.add(name(file));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException
                || e instanceof FileSystemLoopException
                || !needed(file)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }

          private boolean needed(Path directory) {
            return directory.equals(folder) || pattern.reachesInto(name(directory));
          }

          private String name(Path file) {
            return folder.relativize(file).toString().replace(File.separatorChar, '/');
          }
        };
    try {
      Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      throw new RefusedException("Cannot list the files in " + folder + ": " + e, e);
    }
    return names;
  }

  private static String withPaddedNumbers(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(
            number ->
                "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
  }
}
