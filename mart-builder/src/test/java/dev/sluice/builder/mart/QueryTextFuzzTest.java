package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QueryTextFuzzTest {
  private static final List<String> PIECES =
      List.of(
          "SELECT", "e", "1", " ", "\n", ";", "'", "\"", "\\", "$", "$a$", "--", "/*", "*/", "/",
          "é");

  @Test
  void whatPassesIsOneStatementToTheDriver() throws SQLException {
    Random random = new Random(1);
    int passed = 0;
    for (int round = 0; round < 20_000; round++) {
      String text =
          random
              .ints(random.nextInt(9), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(joining("", "SELECT ", ""));
      try {
        String statement = new QueryText(new MartQuery("m", text)).statement();
        assertThat(
                org.postgresql.core.Parser.parseJdbcSql(statement, true, false, true, false, true))
            .as(text)
            .hasSize(1);
        passed++;
      } catch (ConfigurationException e) {
        assertThat(e).hasMessageStartingWith("Cannot use marts/m.sql, line ");
      }
    }
    assertThat(passed).isBetween(1000, 19_000);
  }
}
