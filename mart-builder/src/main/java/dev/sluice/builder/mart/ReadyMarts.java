package dev.sluice.builder.mart;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Sets aside the marts that read a table or column which a source may yet deliver. */
public final class ReadyMarts {
  /** Postgres's codes for an undefined table, column and function, such as {@code NAME_as_of}. */
  private static final Set<String> UNDEFINED = Set.of("42P01", "42703", "42883");

  private ReadyMarts() {}

  /** Returns the project without those marts, and says what each of them lacks. It only reads. */
  public static Project of(
      Session session, Project project, List<Definition> definitions, Consumer<String> waiting) {
    if (project.sources().isEmpty() || project.marts().isEmpty()) {
      return project;
    }
    try {
      new Marts(session).rehearse(project, definitions);
      return project;
    } catch (ConfigurationException fault) {
      if (!(fault.getCause() instanceof PostgresException e && UNDEFINED.contains(e.state()))) {
        throw fault;
      }
      String message = requireNonNull(fault.getMessage());
      List<MartQuery> others =
          project.marts().stream()
              .filter(mart -> !message.contains("marts/" + mart.name() + ".sql, line"))
              .toList();
      if (others.size() == project.marts().size()) {
        throw fault;
      }
      waiting.accept(message);
      return of(session, project.withMarts(others), definitions, waiting);
    }
  }

  /** Builds the marts that are ready, and says what changed. The datasets have been declared. */
  public static List<String> declare(Session session, Project project) {
    if (project.sources().isEmpty() || new Declaration(session, project).isInForce()) {
      return new Marts(session).declare(project);
    }
    Set<String> listed = project.datasets().stream().map(Dataset::name).collect(toSet());
    List<Definition> definitions =
        new Datasets(session)
            .all().stream()
                .filter(entry -> listed.contains(entry.name()))
                .map(Datasets.Entry::definition)
                .toList();
    return new Marts(session).declare(of(session, project, definitions, lack -> {}));
  }
}
