package dev.sluice.builder.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.table.ProjectFixture;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProjectCheckTest extends ProjectFixture {
  @Test
  void checksANewProjectAndLeavesNoSchema() {
    keyed("id:integer", "v:integer");
    marts.put(
        "a",
        "SELECT "
            + name
            + ".b.id FROM "
            + name
            + ".b JOIN d_history USING (id) JOIN d_as_of(now()) x USING (id)");
    marts.put(
        "b", "SELECT d.id, d.v FROM " + name + ".d, " + name + ".d_as_of(now()) x GROUP BY d.id");

    List<String> foreseen = ProjectCheck.run(session, project());

    assertThat(rows("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'SCHEMA_NAME%'"))
        .isEmpty();
    assertThat(foreseen)
        .containsExactly("d: table created", "mart b: built", "mart a: built")
        .isEqualTo(declare());
    assertThat(ProjectCheck.run(session, project())).isEmpty();
  }

  @Test
  void checksMartsAgainstComingColumnsBesideAReaderAndALoad() {
    keyed("id:integer", "v:integer");
    marts.put("m", "SELECT v FROM d");
    declare();
    keyed("id:integer", "w:text:was=v");
    sql("SET lock_timeout = '5s'");
    try (Session other = database.connect()) {
      other.atomically(
          () -> {
            new Datasets(other).lock("d");
            other.execute("SELECT FROM d_history, m; INSERT INTO d VALUES (1, 1, now(), 'x')");
            new Marts(other).refresh(Set.of("d"));

            assertThatThrownBy(() -> ProjectCheck.run(session, project()))
                .hasMessageContaining("marts/m.sql, line 1: column \"v\" does not exist");
            marts.put("m", "SELECT upper(w) FROM d");
            assertThat(ProjectCheck.run(session, project()))
                .containsExactly(
                    "d: column w renamed from v",
                    "d: column w widened from integer to text",
                    "mart m: rebuilt");
          });
    }
    assertThat(rows("SELECT d.v, m.v FROM d, m")).containsExactly("1,1");
  }

  @Test
  void refusesAMartNamedAfterADatasetOrAUsersTable() {
    keyed("id:integer");
    sql("CREATE SCHEMA SCHEMA_NAME; CREATE TABLE mine ()");
    for (String taken : List.of("d", "d_history", "mine")) {
      marts.clear();
      marts.put(taken, "SELECT 1 AS one");

      assertThatThrownBy(() -> ProjectCheck.run(session, project()))
          .hasMessageContaining("give the mart another name");
    }
  }
}
