package dev.sluice.schemas.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvolutionTest {
  private final List<Definition> revisions = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "integer > bigint",
        "integer > numeric",
        "integer > numeric(12,2)",
        "integer > double precision",
        "bigint > numeric(19,0)",
        "numeric(5,2) > numeric(7,3)",
        "numeric(5,2) > numeric",
        "real > double precision",
        "date > timestamp",
        "date > timestamptz",
        "timestamp > timestamptz",
        "uuid > text",
        "numeric > text",
        "boolean > text"
      })
  void widensWhereEveryValueFits(String from, String to) {
    declare(column("a", from));

    assertThat(declare(column("a", to)).fields().get(0).type()).isEqualTo(ColumnType.parse(to));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "bigint > integer",
        "bigint > double precision",
        "integer > real",
        "integer > numeric(11,2)",
        "bigint > numeric(18,0)",
        "numeric(5,2) > numeric(5,3)",
        "numeric(5,2) > numeric(9,1)",
        "numeric > numeric(999,9)",
        "double precision > real",
        "timestamptz > timestamp",
        "timestamp > date",
        "text > integer",
        "geometry > text",
        "bytea > text"
      })
  void refusesATypeThatCouldLoseValues(String from, String to) {
    declare(column("a", from));

    assertThatThrownBy(() -> declare(column("a", to)))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("from " + from + " to " + to, "sluice drop d");
  }

  @Test
  void keepsIdsWhenColumnsAreAddedMovedAndUnlisted() {
    declare(text("a"), text("b"));

    Definition next = declare(text("c"), text("a"));

    assertThat(names(next)).containsExactly("a", "b", "c");
    assertThat(next.fields())
        .extracting(Definition.Field::listed)
        .containsExactly(true, false, true);
    assertThat(declare(text("a"), text("c"))).isSameAs(next);
  }

  @Test
  void renamesOnceEvenWhereNamesAreSwappedOrReused() {
    declare(text("a"), text("b"), text("c"));
    Column[] columns = {renamed("b", "a"), renamed("a", "b"), renamed("d", "c"), text("c")};

    Definition next = declare(columns);

    assertThat(names(next)).containsExactly("b", "a", "d", "c");
    assertThat(declare(columns)).isSameAs(next);
  }

  @Test
  void refusesAnOldProjectButRenamesBackWhenAsked() {
    declare(text("a"));
    declare(renamed("b", "a"));

    assertThatThrownBy(() -> declare(text("a"))).hasMessageContaining("it has been renamed to 'b'");
    assertThat(names(declare(renamed("a", "b")))).containsExactly("a");
  }

  @Test
  void refusesToRenameOntoAnotherColumnOrToTwoNames() {
    declare(text("a"), text("b"));

    assertThatThrownBy(() -> declare(renamed("b", "a")))
        .hasMessageContaining("another column of that name");
    assertThatThrownBy(() -> declare(renamed("x", "a"), renamed("y", "a")))
        .hasMessageContaining("both 'x' and 'y'");
  }

  private Definition declare(Column... columns) {
    Dataset dataset =
        Dataset.plain("d", Mode.APPEND, List.of(), List.of(columns), ReadSettings.DEFAULT);
    Definition next =
        revisions.isEmpty()
            ? Definition.first(dataset, false)
            : Evolution.next(revisions.get(revisions.size() - 1), revisions, dataset, false);
    revisions.add(next);
    return next;
  }

  private static List<String> names(Definition definition) {
    return definition.fields().stream().map(Definition.Field::name).toList();
  }

  private static Column column(String name, String type) {
    return Column.of(name, ColumnType.parse(type));
  }

  private static Column text(String name) {
    return column(name, "text");
  }

  private static Column renamed(String name, String was) {
    return new Column(
        name,
        ColumnType.parse("text"),
        List.of(),
        Optional.empty(),
        false,
        true,
        Optional.of(was),
        Column.Cleaning.DEFAULT,
        Column.Rules.NONE);
  }
}
