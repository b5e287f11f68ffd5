package dev.sluice.cli.command;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.map.Choropleth;
import dev.sluice.web.table.Relation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "map",
    description =
        "Draw a mart's shapes, coloured by a column, as one HTML file that needs no network.")
final class MapCommand extends ProjectCommand {
  private static final int MAX_ROWS = 200_000;

  @Parameters(paramLabel = "MART")
  String name = "";

  @Option(
      names = "--value",
      paramLabel = "COLUMN",
      required = true,
      description = "The numbers that give the colours.")
  String value = "";

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "Names the shapes (default: the last text column).")
  Optional<String> label = Optional.empty();

  @Option(names = "--reverse", description = "Make low values light and high ones dark.")
  boolean reverse;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      required = true)
  Path file = Path.of("");

  @Override
  int run(Project project) {
    Choropleth map;
    try (Stack stack = new Stack(project)) {
      map =
          sluice
              .reading(stack, this::read)
              .flatMap(found -> found)
              .orElseThrow(
                  () ->
                      new ConfigurationException(
                          "Cannot find the mart '"
                              + name
                              + "': `sluice run` makes the marts, and `sluice status` lists them"));
    }
    try {
      Files.writeString(file, map.toHtml());
    } catch (IOException e) {
      throw new ConfigurationException("Cannot write " + file + ": " + e, e);
    }
    sluice.terminal.say(
        String.format(
            Locale.ROOT,
            "Wrote %s: %,d shapes, %,d of them without data",
            file,
            map.shapes(),
            map.noData()));
    if (map.noShape() > 0) {
      sluice.terminal.note("Rows that have no shape, and are not drawn: " + map.noShape());
    }
    return Sluice.DONE;
  }

  private Optional<Choropleth> read(Session session) {
    new MartStates(session)
        .all().stream()
            .filter(mart -> mart.name().equals(name) && mart.stale())
            .forEach(
                mart ->
                    sluice.terminal.note(
                        "The mart " + name + " is stale: " + mart.cause().orElse("")));
    return Relation.find(session, name)
        .map(
            table ->
                Choropleth.read(
                    session, table, new Choropleth.Choice(value, label, reverse), MAX_ROWS));
  }
}
