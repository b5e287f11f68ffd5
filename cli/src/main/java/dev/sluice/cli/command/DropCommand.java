package dev.sluice.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drop", description = "Delete a dataset's tables, history and ledger for good.")
final class DropCommand extends ProjectCommand {
  @Parameters(paramLabel = "DATASET")
  String name = "";

  @Option(names = "--yes", description = "Do not ask.")
  boolean confirmed;

  @Override
  int run(Project project) {
    if (!confirmed && !(sluice.terminal.interactive() && name.equals(ask()))) {
      throw new ConfigurationException(
          "Nothing was dropped. To delete %s with all its history, use --yes".formatted(name));
    }
    // Nothing is declared: a change that is refused is the usual reason to drop.
    try (Workshop workshop = sluice.workshop(project)) {
      Session session = workshop.session();
      Optional<Datasets.Entry> entry = new Datasets(session).find(name);
      workshop.reconcile();
      Locks.holding(session, Locks.Purpose.SETUP, () -> new Tables(session).drop(name));
      entry.ifPresent(workshop.courier()::release);
      sluice.terminal.say("Dropped " + name);
      return Sluice.DONE;
    }
  }

  private @Nullable String ask() {
    sluice.terminal.note("This deletes " + name + " with all its history. Type its name to go on:");
    try {
      return new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
