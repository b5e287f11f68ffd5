package dev.sluice.web.console;

import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.web.chart.Flow;
import dev.sluice.web.page.Text;
import dev.sluice.web.table.Relation;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The first page: what needs attention, and how data flows. */
public record Overview(
    List<Alert> alerts,
    List<Line> datasets,
    List<MartStates.State> marts,
    Optional<Long> lag,
    Flow flow) {
  /**
   * Something to look into.
   *
   * @param grave whether data is held up by it
   * @param path of the page that has more
   */
  public record Alert(boolean grave, String title, String detail, Optional<String> path) {}

  /**
   * One dataset.
   *
   * @param fresh when rows last came
   * @param overdue whether that is longer ago than its {@code expect_every}
   * @param refused its latest delivery, if that was refused
   */
  public record Line(
      Datasets.Entry entry,
      Optional<Relation.Size> size,
      Optional<Instant> fresh,
      boolean overdue,
      double rowsPerSecond,
      long rejected,
      Optional<DeliveryLog.Line> refused) {
    public String state() {
      return entry.parked().isPresent()
          ? "parked"
          : refused.isPresent()
              ? "refused"
              : overdue ? "overdue" : fresh.isPresent() ? "ok" : "empty";
    }
  }

  private record Totals(Optional<Instant> fresh, long rejected) {}

  public double rowsPerSecond() {
    return datasets.stream().mapToDouble(Line::rowsPerSecond).sum();
  }

  static void show(Scene scene) {
    Session session = scene.session();
    Pulse pulse = scene.backend().pulse();
    List<Line> datasets =
        new Datasets(session).all().stream().map(entry -> line(scene, entry)).toList();
    List<MartStates.State> marts = new MartStates(session).all();
    List<Streams.Entry> failing =
        new Streams(session).all().stream().filter(stream -> stream.problem().isPresent()).toList();
    List<Alert> alerts = new ArrayList<>();
    pulse
        .problem()
        .ifPresent(
            problem ->
                alerts.add(
                    new Alert(true, "A service is out of reach", problem, Optional.empty())));
    failing.forEach(
        stream ->
            alerts.add(
                new Alert(
                    true,
                    stream.name() + " has stopped",
                    stream.problem().orElseThrow(),
                    Optional.empty())));
    datasets.forEach(line -> addAlerts(line, alerts));
    marts.stream()
        .filter(MartStates.State::stale)
        .forEach(
            mart ->
                alerts.add(
                    new Alert(
                        true,
                        mart.name() + " is stale",
                        mart.cause().orElse(""),
                        Optional.of("/marts/" + mart.name()))));
    alerts.sort(Comparator.comparing(alert -> !alert.grave));
    Lineage lineage =
        new Lineage(
            scene.project(),
            failing.stream().map(Streams.Entry::name).collect(toSet()),
            new Deliveries(session).streams().keySet());
    scene
        .visit()
        .show(
            "overview",
            new Overview(
                alerts,
                datasets,
                marts,
                pulse.lag(),
                lineage.flow(datasets, marts, MartPage.outlines(session))));
  }

  private static Line line(Scene scene, Datasets.Entry entry) {
    Session session = scene.session();
    Totals totals =
        session
            .first(
                "SELECT max(committed_at), sum(rejected) FROM "
                    + session.names().meta("deliveries")
                    + " WHERE dataset = ? AND status IN ('loaded', 'streaming') AND (id > 0 OR rows_read > 0)",
                row ->
                    new Totals(
                        Optional.ofNullable(row.getObject(1, OffsetDateTime.class))
                            .map(OffsetDateTime::toInstant),
                        row.getLong(2)),
                entry.name())
            .orElseThrow();
    return new Line(
        entry,
        Relation.find(session, entry.name())
            .flatMap(table -> scene.patience().read(() -> table.size(session))),
        totals.fresh,
        Optional.ofNullable(scene.backend().project().expectations().get(entry.name()))
            .flatMap(every -> totals.fresh.map(time -> time.plus(every)))
            .filter(due -> due.isBefore(Instant.now()))
            .isPresent(),
        scene.backend().pulse().rate(entry.name()),
        totals.rejected,
        new DeliveryLog(session, entry.name()).latest().filter(DeliveryLog.Line::isRefused));
  }

  private static void addAlerts(Line line, List<Alert> alerts) {
    String name = line.entry.name();
    String path = "/datasets/" + name;
    line.entry
        .parked()
        .ifPresent(
            parked ->
                alerts.add(
                    new Alert(
                        true, name + " is parked", parked.describe(name), Optional.of(path))));
    line.refused.ifPresent(
        refused ->
            alerts.add(
                new Alert(
                    true,
                    name + " refused " + refused.delivery().name(),
                    refused.entry().message().orElse(""),
                    Optional.of(path + "/deliveries/" + refused.delivery().id()))));
    if (line.overdue) {
      alerts.add(
          new Alert(
              false,
              name + " is overdue",
              "Its last rows came "
                  + Text.ago(line.fresh.orElseThrow())
                  + ", longer ago than its expect_every allows",
              Optional.of(path)));
    }
    if (line.rejected > 0) {
      alerts.add(
          new Alert(
              false,
              name + " has " + Text.count(line.rejected, "rejected row", "rejected rows"),
              "Rejected rows are kept, and can be replayed once the settings are mended",
              Optional.of(path + "/rejects")));
    }
  }
}
