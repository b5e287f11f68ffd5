package dev.sluice.cli.output;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.table.Relation;
import java.nio.file.Path;
import java.util.Optional;

/** Says how to see a mart that has shapes and numbers. */
public final class MapHint {
  private MapHint() {}

  public static void print(Terminal terminal, Session session, Project project) {
    Path here = Path.of("").toAbsolutePath();
    Path folder = project.directory();
    String option =
        folder.equals(here)
            ? ""
            : " -p "
                + word((folder.startsWith(here) ? here.relativize(folder) : folder).toString());
    new MartStates(session)
        .all().stream()
            .flatMap(mart -> Relation.find(session, mart.name()).stream())
            .flatMap(mart -> arguments(session, mart).stream())
            .findFirst()
            .ifPresent(
                arguments -> {
                  terminal.say("\nTo see it as a map:    sluice map " + arguments + option);
                  terminal.say(
                      "Or in the console:     sluice serve"
                          + option
                          + "   # at http://127.0.0.1:8080/");
                });
  }

  private static Optional<String> arguments(Session session, Relation mart) {
    return mart.last(Relation.Kind.NUMBER)
        .filter(value -> mart.geometry(session).isPresent())
        .map(value -> "%s --value %s -o map.html".formatted(mart.name(), word(value.name())));
  }

  /** Quotes text for a shell, if it needs that. */
  private static String word(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
