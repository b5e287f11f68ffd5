package dev.sluice.cli.command;

import dev.sluice.builder.period.Upkeep;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "recover", description = "Rebuild stream state from Postgres.")
final class RecoverCommand extends ProjectCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DATASET",
      description = "Only this one (default: all, in new topics).")
  Optional<String> name = Optional.empty();

  @Option(
      names = "--skip-lost",
      description = "Go on without records that Kafka lost before they were read.")
  boolean skipLost;

  @Override
  int run(Project project) {
    try (Workshop workshop = sluice.workshop(project)) {
      Project whole = workshop.project();
      List<String> names =
          name.map(only -> List.of(whole.dataset(only))).orElse(whole.datasets()).stream()
              .map(Dataset::name)
              .toList();
      workshop.declare();
      if (skipLost) {
        workshop
            .topicReaders()
            .forEach(reader -> reader.skipLost(workshop.session()).forEach(sluice.terminal::note));
      }
      if (name.isPresent()) {
        new Datasets(workshop.session()).startGeneration(name.get());
      } else {
        workshop.startEpoch();
      }
      Map<String, Receipt> stuck = workshop.courier().catchUp(names);
      names.forEach(new Upkeep(workshop.session(), whole)::rebuild);
      Summary summary = workshop.summary("recovered");
      names.forEach(
          dataset ->
              summary.add(new Outcome(dataset, "", stuck.getOrDefault(dataset, Receipt.done()))));
      return Sluice.exitCode(summary.print());
    }
  }
}
