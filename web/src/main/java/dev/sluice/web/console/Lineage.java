package dev.sluice.web.console;

import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import dev.sluice.web.chart.Flow;
import dev.sluice.web.chart.Flow.Kind;
import dev.sluice.web.chart.Flow.Node;
import dev.sluice.web.page.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what leads to each dataset and mart.
 *
 * @param failing the names of the streams that have a problem
 * @param streamed the datasets that have had events
 */
record Lineage(Project project, Set<String> failing, Set<String> streamed) {
  private static final Node EVENTS = source("HTTP and events", "uploads and topics", false);

  Flow flow(
      List<Overview.Line> datasets,
      List<MartStates.State> marts,
      Map<String, MartPage.Outline> outlines) {
    Set<Node> nodes = new LinkedHashSet<>();
    for (Overview.Line line : datasets) {
      String name = line.entry().name();
      List<Node> sources =
          project.datasets().stream()
              .filter(dataset -> dataset.name().equals(name))
              .flatMap(this::sources)
              .toList();
      nodes.addAll(sources);
      String pace =
          line.rowsPerSecond() >= 1
              ? Text.whole(Math.round(line.rowsPerSecond())) + " rows/s"
              : line.size().map(Text::rows).orElse("");
      nodes.add(
          new Node(
              name,
              Kind.DATASET,
              name,
              pace + line.fresh().map(time -> " · " + Text.ago(time)).orElse(""),
              line.entry().parked().isPresent() || line.refused().isPresent(),
              sources.stream().map(Node::id).toList()));
    }
    for (MartStates.State mart : marts) {
      nodes.add(
          new Node(
              mart.name(),
              Kind.MART,
              mart.name(),
              mart.way()
                  + (mart.stale()
                      ? " · stale"
                      : mart.refreshedAt().map(time -> " · " + Text.ago(time)).orElse("")),
              mart.stale(),
              Optional.ofNullable(outlines.get(mart.name()))
                  .map(MartPage.Outline::inputs)
                  .orElse(List.of())));
    }
    return Flow.of(List.copyOf(nodes));
  }

  private Stream<Node> sources(Dataset dataset) {
    if (dataset.source().isPresent()) {
      return dataset.source().flatMap(project.sources()::find).stream()
          .map(found -> source(found.name(), kind(found), failing.contains(found.name())));
    }
    List<String> places =
        dataset.deliveries().stream().map(entry -> entry.place().label()).distinct().toList();
    return Stream.concat(
        places.stream()
            .limit(1)
            .map(
                first ->
                    source(
                        first,
                        places.size() == 1
                            ? "files"
                            : "files, and " + (places.size() - 1) + " more",
                        false)),
        Stream.of(EVENTS).filter(events -> places.isEmpty() || streamed.contains(dataset.name())));
  }

  private static String kind(SourceSettings source) {
    return source instanceof SourceSettings.Cdc
        ? "database log"
        : source instanceof SourceSettings.Singer ? "Singer tap" : "Debezium topics";
  }

  private static Node source(String title, String detail, boolean troubled) {
    return new Node(
        "source " + title + " " + detail, Kind.SOURCE, title, detail, troubled, List.of());
  }
}
