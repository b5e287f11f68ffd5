package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import org.junit.jupiter.params.provider.CsvSource;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.api.Test;
import java.time.ZoneId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class PeriodsTest {
  private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");

  @ParameterizedTest
  @CsvSource({
    "2024, 2024, 2023-12-31T23:00:00Z",
    "2024-j, 2024, 2023-12-31T23:00:00Z",
    "2024-H2, 2024-H2, 2024-06-30T22:00:00Z",
    "2024-q03, 2024-Q3, 2024-06-30T22:00:00Z",
    "2024-M9, 2024-09, 2024-08-31T22:00:00Z",
    "2024-09, 2024-09, 2024-08-31T22:00:00Z",
    "2024-W23, 2024-W23, 2024-06-02T22:00:00Z",
    "2025-W1, 2025-W01, 2024-12-29T23:00:00Z",
    "2020-W53, 2020-W53, 2020-12-27T23:00:00Z",
    "2024-D200, 2024-07-18, 2024-07-17T22:00:00Z",
    "2024-07-18, 2024-07-18, 2024-07-17T22:00:00Z",
    "2024-07-18 12:00, 2024-07-18T10:00:00Z, 2024-07-18T10:00:00Z",
    "2024-07-18t11:00:00+01, 2024-07-18T10:00:00Z, 2024-07-18T10:00:00Z",
    "2024-10-27T02:30:00.5, 2024-10-27T01:30:00.500Z, 2024-10-27T01:30:00.500Z"
  })
  void givesEqualSpansOneIdentity(String text, String identity, Instant start) {
    assertThat(Periods.parse(text, OSLO)).isEqualTo(new Period(text, identity, Micros.of(start)));
  }

  @Test
  void startsTheInitialPeriodSinceAlways() {
    assertThat(Periods.parse("Initial", OSLO)).isEqualTo(new Period("Initial", "initial", Micros.ALWAYS));
  }

  @ParameterizedTest
  @CsvSource({
    "2024-13, months of 2024 run from 1 to 12",
    "2024-Q5, quarters of 2024 run from 1 to 4",
    "2024-W53, weeks of 2024 run from 1 to 52",
    "2023-D366, days of 2023 run from 1 to 365",
    "2023-02-29, days of 2023-02 run from 1 to 28",
    "2024-01-01T25:00, 25",
    "0000, no year 0",
    "last year, write it like 2024"
  })
  void saysWhyATextIsNoPeriod(String text, String reason) {
    assertThatThrownBy(() -> Periods.parse(text, OSLO))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("'" + text + "'", reason);
  }
}
