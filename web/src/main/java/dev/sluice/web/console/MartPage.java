package dev.sluice.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.web.chart.LineChart;
import dev.sluice.web.map.Choropleth;
import dev.sluice.web.table.Grid;
import dev.sluice.web.table.Relation;
import dev.sluice.web.table.Relation.Field;
import dev.sluice.web.table.Relation.Kind;
import dev.sluice.web.table.Series;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A mart. What is empty here is still being looked for.
 *
 * @param table empty if its query has never succeeded
 */
public record MartPage(
    MartStates.State state,
    Outline outline,
    Optional<Relation> table,
    Optional<Contents> contents) {
  private static final int SHAPES_AT_ONCE = 500;
  private static final int MAX_SHAPES = 20_000;

  /** The query, and the datasets and marts that it reads. */
  public record Outline(String query, List<String> inputs) {}

  /**
   * What the table holds.
   *
   * @param value the column that the chart and the map show
   * @param noMap why a geometry is not drawn
   */
  public record Contents(
      Relation.Size size,
      Grid grid,
      Optional<Field> value,
      Optional<Field> time,
      Optional<LineChart> chart,
      Optional<Choropleth> map,
      Optional<String> noMap) {}

  static void show(Scene scene) {
    String name = scene.visit().request().pathParam("mart");
    Session session = scene.session();
    MartStates.State state =
        new MartStates(session)
            .all().stream()
                .filter(mart -> mart.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotFoundResponse("Cannot find the mart '" + name + "'"));
    Optional<Relation> table = Relation.find(session, name);
    scene
        .visit()
        .show(
            "mart",
            new MartPage(
                state,
                requireNonNull(outlines(session).get(name)),
                table,
                table.flatMap(
                    found ->
                        scene
                            .patience()
                            .read(() -> contents(scene, found))
                            .flatMap(contents -> contents))));
  }

  static Map<String, Outline> outlines(Session session) {
    return session
        .query(
            "SELECT mart, query, inputs FROM " + session.names().meta("marts"),
            row ->
                Map.entry(
                    row.getString(1),
                    new Outline(row.getString(2), List.of((String[]) row.getArray(3).getArray()))))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static Optional<Contents> contents(Scene scene, Relation table) {
    Session session = scene.session();
    Visit visit = scene.visit();
    List<Field> numbers = table.fields(Kind.NUMBER);
    Optional<Field> value =
        visit
            .parameter("show")
            .map(name -> table.pick(numbers, name))
            .or(() -> table.last(Kind.NUMBER));
    Relation.Size size = table.size(session);
    // Each of the several queries below would have a moment of its own.
    if (!size.exact() && !scene.patience().isAskedFor()) {
      return Optional.empty();
    }
    boolean mapped = value.isPresent() && table.geometry(session).isPresent();
    if (mapped && size.rows() > SHAPES_AT_ONCE && !scene.patience().isAskedFor()) {
      return Optional.empty();
    }
    Optional<Choropleth> map = Optional.empty();
    Optional<String> noMap = Optional.empty();
    try {
      map =
          value
              .filter(field -> mapped)
              .map(
                  field ->
                      Choropleth.read(
                          session,
                          table,
                          new Choropleth.Choice(
                              field.name(),
                              Optional.empty(),
                              visit.parameter("reverse").isPresent()),
                          MAX_SHAPES));
    } catch (RefusedException e) {
      noMap = Optional.of(e.getMessage());
    }
    Optional<Field> time = table.fields(Kind.TIME).stream().findFirst();
    Optional<LineChart> chart =
        time.flatMap(
                x ->
                    value.map(
                        y ->
                            Series.read(
                                session, table, x, y, visit.choice("as", Series.Aggregate.SUM))))
            .filter(series -> !series.points().isEmpty())
            .map(LineChart::of);
    return Optional.of(
        new Contents(
            size,
            table.rows(session, visit.filter(table), visit.page()),
            value,
            time,
            chart,
            map,
            noMap));
  }
}
