package dev.sluice.web.map;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.web.page.Templates;
import dev.sluice.web.table.Relation;
import dev.sluice.web.table.Relation.Field;
import dev.sluice.web.table.Relation.Kind;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/**
 * A table's shapes, coloured by a column.
 *
 * @param noData how many shapes have no value
 * @param noShape how many rows have no shape, and so are not drawn
 * @param json the shapes, for the map's script
 */
public record Choropleth(
    String table, String value, Scale scale, int shapes, int noData, int noShape, String json) {
  private static final Envelope EARTH = new Envelope(-360, 360, -90, 90);

  /** What to show. Without a label, the last text column names the shapes. */
  public record Choice(String value, Optional<String> label, boolean reverse) {}

  private record Place(
      Optional<String> label, Optional<String> value, Optional<Geometry> geometry) {
    /** NaN and the infinities have no place on a scale. */
    Optional<BigDecimal> number() {
      return value
          .filter(text -> Character.isDigit(text.charAt(text.length() - 1)))
          .map(BigDecimal::new);
    }
  }

  private record Shape(
      Optional<String> label, Optional<String> value, Optional<String> colour, Outline outline) {}

  /** Reads a table that has at most so many rows. */
  public static Choropleth read(Session session, Relation table, Choice choice, int maxRows) {
    List<Place> rows = places(session, table, choice, maxRows);
    // Small shapes are drawn last, so that no large one hides them.
    List<Place> places =
        rows.stream()
            .filter(place -> place.geometry.isPresent())
            .sorted(
                Comparator.comparingDouble(
                    place -> -place.geometry.orElseThrow().getEnvelopeInternal().getArea()))
            .toList();
    Envelope extent = new Envelope();
    places.forEach(
        place -> extent.expandToInclude(place.geometry.orElseThrow().getEnvelopeInternal()));
    if (!places.isEmpty() && !EARTH.covers(extent)) {
      throw new RefusedException(
          "Cannot draw "
              + table.name()
              + ": its coordinates are not degrees. Keep the geometry in WGS 84");
    }
    List<BigDecimal> numbers = places.stream().flatMap(place -> place.number().stream()).toList();
    Scale scale = Scale.of(numbers, choice.reverse);
    List<Shape> shapes =
        places.stream()
            .map(
                place ->
                    new Shape(
                        place.label,
                        place.value,
                        place.number().map(scale::colour),
                        Outline.of(place.geometry.orElseThrow(), extent)))
            .toList();
    return new Choropleth(
        table.name(),
        choice.value,
        scale,
        shapes.size(),
        shapes.size() - numbers.size(),
        rows.size() - shapes.size(),
        Json.write(shapes));
  }

  /** Returns a page that holds all that it needs. */
  public String toHtml() {
    return Templates.render("map/file", Map.of("map", this));
  }

  private static List<Place> places(Session session, Relation table, Choice choice, int maxRows) {
    Field geometry =
        table
            .geometry(session)
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "Cannot draw "
                            + table.name()
                            + ": none of its columns holds a geometry. Add one to its query"));
    Field value = table.pick(table.fields(Kind.NUMBER), choice.value);
    Optional<Field> label =
        choice.label.map(name -> table.pick(table.fields(), name)).or(() -> table.last(Kind.TEXT));
    if (session.holds("SELECT true FROM " + table.sql() + " OFFSET ? LIMIT 1", maxRows)) {
      throw new RefusedException(
          String.format(
              Locale.ROOT,
              "Cannot draw %s: it has more than %,d rows. Group or filter them in a mart",
              table.name(),
              maxRows));
    }
    return session.query(
        "SELECT %s::text, %s::text, %s::bytea FROM %s"
            .formatted(
                label.map(Field::sql).orElse("NULL"), value.sql(), geometry.sql(), table.sql()),
        row ->
            new Place(
                Optional.ofNullable(row.getString(1)),
                Optional.ofNullable(row.getString(2)),
                Optional.ofNullable(row.getBytes(3))
                    .flatMap(Relation::shape)
                    .filter(shape -> !shape.isEmpty())));
  }
}
