package dev.sluice.cli.command;

import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Periods;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "deliver",
    description = "Load one file, and return when it is visible in Postgres.")
final class DeliverCommand extends ProjectCommand {
  @Parameters(index = "0", paramLabel = "DATASET")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "A path, an s3://, gs:// or https:// address, or - for standard input.")
  String file = "";

  @Option(
      names = "--period",
      paramLabel = "P",
      description = "The period that it reports on, such as 2024-Q3.")
  Optional<String> period = Optional.empty();

  @Option(names = "--replace", description = "Swap it for a known delivery that has other content.")
  boolean replace;

  @Option(
      names = "--allow-deletes",
      description = "Let it be empty, or delete more than max_deletes.")
  boolean allowDeletes;

  @Option(
      names = "--allow-duplicate",
      description = "Append it even if its content came before under another name.")
  boolean allowDuplicate;

  @Override
  int run(Project project) {
    Dataset dataset = project.dataset(name);
    Optional<Period> parsed = period.map(text -> Periods.parse(text, project.timeZone()));
    Origin origin = Origins.named(file, dataset.deliveries());
    try (Workshop workshop = sluice.workshop(project)) {
      workshop.declare();
      Summary summary = workshop.summary("loaded");
      summary.add(workshop.loader(workshop.courier()).deliver(dataset, origin, parsed, permits()));
      boolean loaded = summary.print();
      summary.requireReached();
      return Sluice.exitCode(loaded);
    }
  }

  private List<Permit> permits() {
    return Map.of(
            Permit.REPLACE, replace, Permit.DELETES, allowDeletes, Permit.DUPLICATE, allowDuplicate)
        .entrySet()
        .stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toList();
  }
}
