package dev.sluice.ingest.origin;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Access;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.FilePattern;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Place;
import dev.sluice.schemas.project.Place.Files.Kind;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.WebAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the origins of a project's deliveries. */
public final class Origins {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final int NUMBER_WIDTH = 30;
  private static final Comparator<Found> ORDER =
      Comparator.comparingLong(
              (Found found) -> found.period().map(Period::startMicros).orElse(Micros.NEVER))
          .thenComparing(found -> withPaddedNumbers(found.origin().name()))
          .thenComparing(found -> found.origin().name());

  private final Project project;
  private final Supplier<Session> database;

  /**
   * Takes what opens a new connection to the project's database, for queries that name no other.
   */
  public Origins(Project project, Supplier<Session> database) {
    this.project = project;
    this.database = database;
  }

  /** Returns a finder that can list every origin, but not read the project's own database. */
  public static Origins of(Project project) {
    return new Origins(
        project,
        () -> {
          throw new IllegalStateException("Cannot run a query without the project's database");
        });
  }

  public static Origin file(Path path) {
    Path file = path.toAbsolutePath();
    return new FileOrigin(file, Objects.toString(file.getFileName(), file.toString()));
  }

  public static Origin standardInput() {
    return new StandardInput();
  }

  /**
   * Returns what a command's argument names: a path, an address, or {@code -} for standard input.
   * An address has the endpoint and credentials of the first entry in its bucket or on its host.
   */
  public static Origin named(String argument, List<DeliveryEntry> entries) {
    if (argument.equals("-")) {
      return standardInput();
    }
    Access access =
        entries.stream()
            .flatMap(
                entry ->
                    entry.place() instanceof Place.Files files ? Stream.of(files) : Stream.empty())
            .filter(files -> root(files.file()).equals(root(argument)))
            .map(Place.Files::access)
            .findFirst()
            .orElse(Access.DEFAULT);
    Place.Files place = new Place.Files(argument, access);
    return switch (place.kind()) {
      case WEB -> Web.file(argument, access);
      case S3, GOOGLE ->
          new Buckets(place).object(argument, argument.substring(argument.lastIndexOf('/') + 1));
      case LOCAL -> {
        Path path = Path.of(argument);
        if (!Files.exists(path) || Files.isDirectory(path)) {
          throw new ConfigurationException("Cannot find the file " + path.toAbsolutePath());
        }
        yield file(path);
      }
    };
  }

  /**
   * Returns the deliveries of an entry, by the start of their period and then by name, with numbers
   * in their numeric order. A plain path is returned even if its file is missing.
   *
   * @throws RefusedException if a name holds a mistyped period, two files are for one period, or a
   *     folder cannot be read
   */
  public List<Found> list(DeliveryEntry entry) {
    List<Found> found;
    if (entry.place() instanceof Place.Api api) {
      found = new DeliveryApi(api, project.timeZone()).list();
    } else if (entry.place() instanceof Place.Query query) {
      boolean once = entry.period().isPresent() && !entry.replace();
      found = List.of(new Found(QueryRows.origin(query, project, database, once), entry.period()));
    } else {
      found = files((Place.Files) entry.place(), entry);
    }
    List<Found> sorted = found.stream().sorted(ORDER).toList();
    refuseSharedPeriods(sorted);
    return sorted;
  }

  /**
   * Returns how an entry would offer the delivery at a location, if it covers that. Nothing is
   * listed.
   */
  public Optional<Offer> offer(DeliveryEntry entry, String location) {
    if (entry.place() instanceof Place.Files files && files.kind() != Kind.WEB) {
      FilePattern pattern = new FilePattern(files.file());
      boolean local = files.kind() == Kind.LOCAL;
      String folder =
          local
              ? folder(pattern).normalize().toString().replaceFirst("/?$", "/")
              : pattern.folder();
      String file = local ? Path.of(location).normalize().toString() : location;
      return Optional.of(file)
          .filter(path -> path.startsWith(folder))
          .map(path -> path.substring(folder.length()))
          .filter(
              name ->
                  pattern.plain()
                      ? files.file().equals(pattern.folder() + name)
                      : pattern.matchesExactly(name))
          .map(
              name ->
                  new Offer(name, period(name, location, pattern, entry), Offer.Permit.of(entry)));
    }
    Place place = entry.place();
    boolean covered =
        place instanceof Place.Files
            ? location.equals(place.label())
            : location.startsWith(place.label() + (place instanceof Place.Api ? "/" : " in "));
    String name =
        place instanceof Place.Query ? place.label() : covered ? WebAddress.fileName(location) : "";
    return covered
        ? Optional.of(new Offer(name, entry.period(), Offer.Permit.of(entry)))
        : Optional.empty();
  }

  private List<Found> files(Place.Files place, DeliveryEntry entry) {
    String file = place.file();
    if (place.kind() == Kind.WEB) {
      return List.of(new Found(Web.file(file, place.access()), entry.period()));
    }
    FilePattern pattern = new FilePattern(file);
    List<Origin> origins;
    if (place.kind() == Kind.LOCAL) {
      origins =
          pattern.plain()
              ? List.of(file(project.directory().resolve(file)))
              : LocalFiles.matching(folder(pattern), pattern);
    } else {
      Buckets buckets = new Buckets(place);
      origins =
          pattern.plain()
              ? List.of(buckets.object(file, file.substring(pattern.folder().length())))
              : buckets.matching(file, pattern);
    }
    return origins.stream()
        .map(origin -> new Found(origin, period(origin.name(), origin.location(), pattern, entry)))
        .toList();
  }

  private Path folder(FilePattern pattern) {
    return project.directory().resolve(pattern.folder()).toAbsolutePath();
  }

  private Optional<Period> period(
      String name, String location, FilePattern pattern, DeliveryEntry entry) {
    try {
      return pattern.dated()
          ? Optional.of(pattern.period(name, project.timeZone()))
          : entry.period();
    } catch (ConfigurationException e) {
      throw new RefusedException(
          "%s: %s. Rename or move the file, or change the pattern %s"
              .formatted(location, e.getMessage(), entry.place().label()),
          e);
    }
  }

  private static String root(String address) {
    return WebAddress.shown(address).replaceFirst("(?s)(://[^/]*)/.*", "$1");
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

  private static String withPaddedNumbers(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(
            number ->
                "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
  }
}
