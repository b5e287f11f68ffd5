package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What a delivery means in each mode, and the history that follows. */
class ModesTest extends ServedProjectTest {
  @Test
  void appendKeepsEqualRowsAsRepeats() {
    TestDataset facts = dataset("mode: append, columns: {n: integer}");
    facts.load("2024-01", "n\n1\n1\n");
    facts.load("2024-02", "n\n1\n2\n");

    assertThat(facts.rows("n, _delivery, _valid_from"))
        .containsExactly(
            "1,2024-01,2024-01-01 00:00:00+00",
            "1,2024-01,2024-01-01 00:00:00+00",
            "1,2024-02,2024-02-01 00:00:00+00",
            "2,2024-02,2024-02-01 00:00:00+00");
    assertThat(facts.counts()).containsExactly("2,2,0,0,0,0", "2,2,0,0,0,0");
  }

  @Test
  void appendDatesEachRowByItsTimeColumn() {
    TestDataset facts = dataset("Europe/Oslo", "mode: append, time: day, columns: {day: date}");
    facts.load("2024", "day\n2024-07-01\n");

    assertThat(facts.rows("_valid_from")).containsExactly("2024-07-01 00:00:00+02");
  }

  @Test
  void replaceOpensVersionsOnlyForWhatChanged() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2024-01", "id,city\n1,Oslo\n2,Bergen\n3,Bodø\n");
    table.load("2024-02", "id,city\n1,Oslo\n2,Molde\n4,Alta\n");

    assertThat(table.rows("id, city, _delivery"))
        .containsExactly("1,Oslo,2024-01", "2,Molde,2024-02", "4,Alta,2024-02");
    assertThat(table.history("id", "city"))
        .containsExactly(
            "1,Oslo,2024-01-01,",
            "2,Bergen,2024-01-01,2024-02-01",
            "2,Molde,2024-02-01,",
            "3,Bodø,2024-01-01,2024-02-01",
            "4,Alta,2024-02-01,");
    assertThat(table.counts()).containsExactly("3,3,0,0,0,0", "3,1,1,1,1,0");
    assertThat(asOf(table, "2023-12-31 23:59:59.999999")).isEmpty();
    assertThat(asOf(table, "2024-01-31 23:59:59.999999"))
        .containsExactly("1,Oslo", "2,Bergen", "3,Bodø");
    assertThat(asOf(table, "2024-02-01")).containsExactly("1,Oslo", "2,Molde", "4,Alta");
  }

  @Test
  void anEarlierValueAndADeletedKeyCanReturn() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2021", "id,city\n1,A\n2,X\n");
    table.load("2022", "id,city\n1,B\n");
    table.load("2023", "id,city\n1,A\n");
    table.load("2024", "id,city\n1,A\n2,X\n");

    assertThat(table.history("id", "city"))
        .containsExactly(
            "1,A,2021-01-01,2022-01-01",
            "1,B,2022-01-01,2023-01-01",
            "1,A,2023-01-01,",
            "2,X,2021-01-01,2022-01-01",
            "2,X,2024-01-01,");
    assertThat(table.ledger("deleted")).containsExactly("0", "1", "0", "0");
  }

  @Test
  void aLateDeliverySlotsInBetweenTwoThatAgree() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2021", "id,city\n1,A\n2,X\n");
    table.load("2023", "id,city\n1,A\n2,X\n");
    table.load("2022", "id,city\n1,B\n3,Z\n");

    assertThat(table.history("id", "city, _delivery"))
        .containsExactly(
            "1,A,2021,2021-01-01,2022-01-01",
            "1,B,2022,2022-01-01,2023-01-01",
            "1,A,2023,2023-01-01,",
            "2,X,2021,2021-01-01,2022-01-01",
            "2,X,2023,2023-01-01,",
            "3,Z,2022,2022-01-01,2023-01-01");
  }

  @Test
  void replaceWithoutAKeyHoldsTheRowsOfTheLatestPeriod() {
    TestDataset table = dataset("mode: replace, columns: {city: text}");
    table.load("2022", "city\nOslo\nBergen\n");
    table.load("2024", "city\nAlta\nAlta\n");
    table.load("2023", "city\nMolde\n");

    assertThat(table.rows("city, _delivery")).containsExactly("Alta,2024", "Alta,2024");
  }

  @Test
  void aCompositeKeyKeepsItsPartsApart() {
    TestDataset table =
        dataset("mode: replace, mutation_key: [b, a], columns: {a: text, n: integer, b: text}");
    table.load("2023", "a,b,n\nx,yz,1\nxy,z,2\nx\ty,z,3\nx,y\tz,4\n");
    table.load("2024", "a,b,n\nx,yz,1\nxy,z,5\nx\ty,z,3\n");

    assertThat(table.rows("n, a, b")).containsExactly("1,x,yz", "3,x\ty,z", "5,xy,z");
    assertThat(table.counts()).containsExactly("4,4,0,0,0,0", "3,0,1,1,2,0");
  }

  @Test
  void anUntrackedColumnChangesWithoutAVersion() {
    TestDataset table =
        dataset(
            "mode: replace, mutation_key: id, columns: {id: integer, seen: {type: text, track: false}}");
    table.load("2023", "id,seen\n1,then\n");
    table.load("2024", "id,seen\n1,now\n");

    assertThat(table.history("id", "seen")).containsExactly("1,now,2023-01-01,");
  }

  @Test
  void mutationKeepsWhatAFileLacksAndClearsWhatItEmpties() {
    TestDataset table =
        dataset("mode: mutation, mutation_key: id, columns: {id: integer, city: text, n: integer}");
    table.load("2022", "id,city,n\n1,Oslo,1\n2,Bergen,2\n3,Alta,3\n");
    table.load("2023", "id,n\n1,10\n2,\n4,40\n");
    table
        .deliver("a.jsonl", "{\"id\":1,\"city\":null}\n{\"id\":3,\"n\":3}\n", "--period", "2024")
        .expect(0);

    assertThat(table.rows("id, city IS NULL, city, n"))
        .containsExactly("1,t,,10", "2,f,Bergen,", "3,f,Alta,3", "4,t,,40");
    assertThat(table.counts()).containsExactly("3,3,0,0,0,0", "3,1,2,0,0,0", "2,0,1,0,1,0");
  }

  @Test
  void aLateMutationShowsThroughLaterOnesThatLackItsColumn() {
    TestDataset table =
        dataset("mode: mutation, mutation_key: id, columns: {id: integer, city: text, n: integer}");
    table.load("2024", "id,n\n1,2\n");
    table.load("2023", "id,city,n\n1,Oslo,1\n");

    assertThat(table.history("id", "city, n"))
        .containsExactly("1,Oslo,1,2023-01-01,2024-01-01", "1,Oslo,2,2024-01-01,");
  }

  @Test
  void followsTheSuppliersInstructionsAndDeletesAKeyOnce() {
    TestDataset table =
        dataset(
            "mode: mutation, instruction: type, instructions: {I: insert, U: mutate, D: delete}, "
                + CITIES);
    table.load("2022", "type,id,city\nI,1,Oslo\nI,2,Bergen\n");
    table.load("2023", "type,id,city\nU,1,Alta\nD,2,\n");
    table.load("2024", "type,id\ndelete,2\nD,9\n");

    assertThat(table.history("id", "city"))
        .containsExactly(
            "1,Oslo,2022-01-01,2023-01-01", "1,Alta,2023-01-01,", "2,Bergen,2022-01-01,2023-01-01");
    assertThat(table.counts()).containsExactly("2,2,0,0,0,0", "2,0,1,1,0,0", "2,0,0,0,2,0");
    assertThat(table.offer("2025", "type,id,city\nX,1,Oslo\n").expect(1).err())
        .contains("line 2", "'X'", "instructions");
  }

  @Test
  void theTimeColumnOrdersChangesAndTheLastOfAnInstantWins() {
    TestDataset table =
        dataset(
            "mode: mutation, mutation_key: id, time: at, columns: {id: integer, city: text, at: date}");
    table
        .deliver("a.csv", "id,city,at\n1,C,2024-03-01\n1,lost,2024-01-01\n1,A,2024-01-01\n")
        .expect(0);
    table.deliver("b.csv", "id,city,at\n1,B,2024-02-01\n1,D,2024-03-01\n").expect(0);

    assertThat(table.history("id", "city"))
        .containsExactly(
            "1,A,2024-01-01,2024-02-01", "1,B,2024-02-01,2024-03-01", "1,D,2024-03-01,");
    assertThat(table.ledger("rows_read, inserted + updated + deleted + unchanged"))
        .containsExactly("3,3", "2,2");
  }

  private List<String> asOf(TestDataset table, String moment) {
    return project.rows(
        "SELECT id, city FROM %s_as_of('%s') ORDER BY id".formatted(table.name(), moment));
  }
}
