package dev.sluice.schemas.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnSettingsTest {
  @Test
  void stripsSpacesTabsAndNoBreakSpacesUnlessToldNotTo() {
    assertThat(new OneColumn("text").read(" \t\u00a0à à\u00a0 ")).isEqualTo("à à");
    assertThat(new OneColumn("text").cleaning(false, Map.of(), Map.of()).read(" a\t"))
        .isEqualTo(" a\\t");
    assertThat(new OneColumn("integer").cleaning(false, Map.of(), Map.of()).read(" 1 "))
        .isEqualTo("1");
  }

  @Test
  void makesNullOfEmptyCellsButNotOfEmptyText() {
    assertThat(new OneColumn("integer").read(" ")).isEqualTo("\\N");
    assertThat(new OneColumn("text").read(" ")).isEmpty();
    assertThat(new OneColumn("text").nulls("NA").read(" NA ")).isEqualTo("\\N");
    assertThat(new OneColumn("text").read("\\N")).isEqualTo("\\\\N");
  }

  @Test
  void followsTheNamedDecimalSign() {
    OneColumn comma = new OneColumn("numeric").decimal(",");

    assertThat(comma.read("1,500")).isEqualTo("1.500");
    assertThat(comma.read("1.500")).isEqualTo("1500");
    assertThat(comma.read("1.5")).startsWith("TYPE: Cannot read '1.5'").contains("'read.decimal'");
    assertThat(comma.readJson("1.5")).isEqualTo("1.5");
    assertThat(new OneColumn("text").decimal(",").read("1,5")).isEqualTo("1,5");
    assertThat(new OneColumn("numeric").decimal(".").read("1,500")).isEqualTo("1500");
    assertThat(new OneColumn("numeric").decimal(".").read("12,5")).contains("'read.decimal'");
  }

  @Test
  void appliesTheDecimalSignThenRenameThenRewrite() {
    OneColumn price =
        new OneColumn("numeric")
            .decimal(",")
            .cleaning(true, Map.of("n.a.", "", "half", "0.5 kr"), Map.of("kr", ""));

    assertThat(price.read("1,5 kr")).isEqualTo("1.5");
    assertThat(price.read("half")).isEqualTo("0.5");
    assertThat(price.read("n.a.")).isEqualTo("\\N");
  }

  @Test
  void rewritesWithBackslashGroupsAndTakesDollarsAsText() {
    assertThat(rewrite("(\\d+)-(x)?", "$\\1\\20").read("1- 22-x")).isEqualTo("$10 $22x0");
    assertThat(rewrite(".*", "x").read("abc")).isEqualTo("x");
  }

  @Test
  void comparesBoundsAsValuesOfTheType() {
    OneColumn grade = new OneColumn("double precision").between("-2", "10");
    OneColumn day = new OneColumn("date").format("DDMMYYYY").between("2015-01-01", "31122015");

    assertThat(Stream.of("-2", "9", "10.0", "1e-20").map(grade::read))
        .containsExactly("-2", "9", "10", "1e-20");
    assertThat(grade.read("-2.01"))
        .isEqualTo("RULE: The value '-2.01' is below the column's 'min', -2");
    assertThat(Stream.of("10.5", "1e30", "inf", "NaN").map(grade::read))
        .allMatch(result -> result.contains("'max'"));
    assertThat(day.read("31122015")).isEqualTo("2015-12-31");
    assertThat(day.read("31122014")).contains("'min'");
    assertThat(day.read("01012016")).contains("'max'");
  }

  @Test
  void checksValuesAndWholePatternsOfCellsThatAreNotEmpty() {
    OneColumn listed = new OneColumn("numeric").values("10", "2.5", "1");

    assertThat(Stream.of("1.0", "2.50", "10", "").map(listed::read))
        .containsExactly("1.0", "2.50", "10", "\\N");
    assertThat(listed.read("2"))
        .isEqualTo("RULE: The value '2' is none of the column's 'values': '10', '2.5', '1'");
    assertThat(new OneColumn("integer").pattern("\\d{4}").read("0650")).isEqualTo("650");
    assertThat(new OneColumn("text").pattern("\\d{4}").read("0650 Oslo"))
        .startsWith("RULE")
        .contains("'pattern'");
    assertThat(new OneColumn("text").pattern("\\d{4}").read("")).isEmpty();
  }

  @Test
  void refusesBadSettingsWithTheReason() {
    assertRefused(
        new OneColumn("integer").between("a", "3"),
        "Cannot use 'a' as 'min' of the integer column 'c': it is not a number");
    assertRefused(new OneColumn("integer").between("4", "3"), "above 'max'");
    assertRefused(new OneColumn("text").between("a", "b"), "only numbers, dates and times");
    assertRefused(new OneColumn("uuid").values("x"), "'values'");
    assertRefused(new OneColumn("text").pattern("("), "regular expression");
    assertRefused(rewrite("(a)", "\\2"), "no group 2");
    assertRefused(new OneColumn("integer").format("YYYY"), "only dates and times");
    assertRefused(new OneColumn("date").format("%Y-%m-%d"), "no known keyword");
    assertRefused(new OneColumn("date").format("DD.MM"), "no year");
    assertRefused(new OneColumn("timestamp").format("yyyy-MM-dd HH:mm:ss"), "MI the minute");
    assertRefused(new OneColumn("timestamp").format("YYYY-MM-DD HH:MI"), "HH24");
    assertRefused(new OneColumn("time").format("HH24:MM"), "MI the minute");
  }

  private static OneColumn rewrite(String regex, String replacement) {
    return new OneColumn("text").cleaning(true, Map.of(), Map.of(regex, replacement));
  }

  private static void assertRefused(OneColumn column, String reason) {
    assertThatThrownBy(column::validate)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining(reason);
  }
}
