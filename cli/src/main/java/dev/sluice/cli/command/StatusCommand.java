package dev.sluice.cli.command;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Status;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.output.TextTable;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show datasets, deliveries, marts, lag, and the addresses of Postgres and Kafka.")
final class StatusCommand extends ProjectCommand {
  private static final int DELIVERIES_SHOWN = 10;

  @Option(names = "--json", description = "Print one JSON object, with every delivery.")
  boolean json;

  @Override
  int run(Project project) {
    Status status;
    try (Stack stack = new Stack(project)) {
      Optional<Cluster> cluster = stack.runningCluster();
      try {
        Status.Addresses addresses =
            new Status.Addresses(
                stack.hasDatabase() ? Optional.of(stack.database().address()) : Optional.empty(),
                cluster.map(Cluster::bootstrapServers));
        status =
            sluice
                .reading(stack, session -> Status.read(project, addresses, session, cluster))
                .orElseGet(() -> Status.beforeFirstRun(project, addresses));
      } finally {
        cluster.ifPresent(Cluster::close);
      }
    }
    if (json) {
      sluice.terminal.out().println(Json.write(status));
    } else {
      print(status, project);
    }
    return Sluice.DONE;
  }

  private void print(Status status, Project project) {
    Terminal terminal = sluice.terminal;
    terminal.say("Project   " + status.project());
    terminal.say(
        "Postgres  "
            + status.postgres().orElse("not made yet")
            + (project.postgres().isEmpty() ? " (embedded: up while a command runs)" : ""));
    terminal.say(
        "Kafka     "
            + status.kafka().orElse("not running")
            + (project.kafka().bootstrapServers().isEmpty()
                ? " (embedded: up while a command loads)"
                : ""));
    status
        .lag()
        .ifPresent(
            lag ->
                terminal.say(
                    "Lag       %d records to normalize, %d to apply, %d to write"
                        .formatted(lag.batches(), lag.mutations(), lag.changes())));
    for (Status.DatasetStatus dataset : status.datasets()) {
      List<Status.DeliveryStatus> all = dataset.deliveries();
      terminal.say(
          "\nDataset %s: %s, %s; deliveries: %d%s"
              .formatted(
                  dataset.name(),
                  dataset.mode(),
                  dataset.state(),
                  all.size(),
                  all.size() > DELIVERIES_SHOWN ? ", of which the last are" : ""));
      dataset.cause().ifPresent(terminal::say);
      if (!dataset.ignoredFields().isEmpty()) {
        terminal.say(
            "Streamed fields that are no column: "
                + dataset.ignoredFields().stream()
                    .map(field -> Excerpt.of(field.field()) + " (" + field.rows() + ")")
                    .collect(joining(", ")));
      }
      TextTable.print(
          terminal,
          List.of(
              "id",
              "delivery",
              "status",
              "read",
              "inserted",
              "updated",
              "deleted",
              "unchanged",
              "rejected"),
          all.stream()
              .skip(Math.max(0, all.size() - DELIVERIES_SHOWN))
              .map(
                  d ->
                      List.<Object>of(
                          d.id(),
                          d.delivery(),
                          d.status(),
                          d.rowsRead(),
                          d.inserted(),
                          d.updated(),
                          d.deleted(),
                          d.unchanged(),
                          d.rejected()))
              .toList());
    }
    for (Status.StreamStatus stream : status.streams()) {
      terminal.say(
          "\nStream %s: %s%s%s"
              .formatted(
                  stream.name(),
                  stream
                      .committedAt()
                      .map(time -> "last committed at " + time)
                      .orElse("nothing committed yet"),
                  stream.lag().map(lag -> "; records behind: " + lag).orElse(""),
                  stream.problem().map(problem -> "; stopped: " + problem).orElse("")));
    }
    for (Status.MartStatus mart : status.marts()) {
      terminal.say(
          "\nMart %s: %s, %s"
              .formatted(
                  mart.name(),
                  mart.way(),
                  mart.stale()
                      ? "stale"
                          + mart.since()
                              .map(since -> " for " + mart.ageSeconds() + " s, since " + since)
                              .orElse("")
                          + ": "
                          + mart.cause().orElse("")
                      : "up to date"));
    }
  }
}
