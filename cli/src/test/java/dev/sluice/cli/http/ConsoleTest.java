package dev.sluice.cli.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.SharedData;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The console and the map, as a person uses them in a browser. */
@Tag("extended")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ConsoleTest {
  private static final String TOKEN = "full-secret";
  private static final String MARKUP = "<b id=x>'&amp;</b>";

  private Browser browser;
  private TestProject project;
  private TestService service;

  @BeforeAll
  void signIn(@TempDir Path directory) {
    browser = new Browser().resize(1300);
    project =
        new TestProject(
            directory,
            """
            datasets:
              places:
                mode: replace
                mutation_key: id
                columns: {id: integer, city: text}
                deliveries: [{file: places.csv, period: 2024-01}]
              marked:
                mode: mutation
                mutation_key: "%1$s"
                columns: {"%1$s": text, day: date, n: integer, shape: geometry}
                read: {max_errors: 1}
              live: {mode: mutation, mutation_key: id, columns: {id: integer}}
              many: {mode: append, columns: {n: integer}, expect_every: 1 day, deliveries: many.csv}
            """
                .formatted(MARKUP));
    project.write("places.csv", "id,city\n1,Oslo\n2,Bodø\n");
    project.write(
        "many.csv",
        IntStream.range(0, 120).mapToObj(n -> n + "\n").collect(joining("", "n\n", "")));
    project.write("marts/cities.sql", "SELECT count(*) AS cities FROM places");
    project.write(
        "marts/shapes.sql",
        "SELECT \"%1$s\", day, n AS \"n %1$s\", shape FROM marked".formatted(MARKUP));
    project.environment.put("SLUICE_TOKEN", TOKEN);
    service = new TestService(project);
    visit("/datasets/places").type("token", "wrong").click("Sign in").sees("not one of");
    browser.type("token", TOKEN).click("Sign in").sees("2024-01");
    assertThat(browser.errors()).allMatch(error -> error.contains("401"));
  }

  @AfterEach
  void nothingFailedInThePages() {
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  void stop() {
    try (TestService running = service;
        Browser open = browser) {}
  }

  @Test
  void uploadsABadFileAndAGoodOneFollowsAKeyAndUndoes() {
    visit("/").click("places").click("Upload a delivery").type("period", "2024-02");
    browser
        .type("file", project.write("bad.csv", "id,city\n1,Bergen\nthree,Molde\n"))
        .click("Dry run");
    browser.sees("It would be refused", "1 of 2 rows is bad", "three,Molde");
    assertThat(browser.texts(".bad-rows td:not(.wrap)")).containsExactly("3", "id");
    assertThat(browser.find("#load").isEnabled()).isFalse();

    browser
        .type("file", project.write("good.csv", "id,city\n1,Bergen\n3,Molde\n"))
        .click("Dry run");
    browser.sees("The file fits", "Molde");
    assertThat(cities()).containsExactly("Oslo", "Bodø");
    browser.click("Load").sees("What it changed", "History");
    assertThat(cities()).containsExactly("Bergen", "Molde");
    assertThat(browser.texts(".counts dd")).containsExactly("2", "1", "1", "1", "0", "0");
    assertThat(browser.texts(".grid td.changed")).containsExactly("Oslo Bergen");
    assertThat(browser.texts("p.key")).containsExactly("2024-02 2024-01");
    browser.click("Deleted").sees("Bodø");

    visit("/datasets/places/rows?as_of=2024-01-31")
        .sees("Oslo", "Bodø")
        .click("History")
        .sees("History of", "current");
    assertThat(browser.texts(".timeline h3"))
        .containsExactly("2024-02-01 changed current by 2024-02", "2024-01-01 new by 2024-01");
    assertThat(browser.texts(".version .changed dd")).containsExactly("Oslo Bergen");

    browser
        .click("2024-02")
        .click("Undo…")
        .sees("the 1 row that it inserted", "up to date: cities");
    assertThat(cities()).containsExactly("Bergen", "Molde");
    browser.click("Undo the delivery").sees("2024-02 is undone");
    assertThat(cities()).containsExactly("Oslo", "Bodø");
  }

  @Test
  void markupStaysTextOnEveryPageAndEveryPageFitsAPhone() {
    String name = "<b id=x>.csv";
    Path file =
        project.write(
            name,
            "%1$s,day,n,shape\n%1$s,2024-01-01,1,POINT(10 60)\n=%1$s,2024-01-02,%1$s,\n"
                .formatted(MARKUP));
    visit("/datasets/marked/upload").type("file", file).click("Dry run");
    assertPlain("The file fits", MARKUP);
    browser.click("Load");
    assertPlain("What it changed", name, MARKUP);
    browser.click("Undo…");
    assertPlain("Undo " + name + "?");
    browser.click("Rows").sees("As of").type("value", MARKUP).click("Show");
    assertPlain("History", MARKUP);
    browser.click("History");
    assertPlain("History of " + MARKUP, name);
    browser.click("Rejects");
    assertPlain("Causes", name, "=" + MARKUP);
    assertThat(
            service.get("/datasets/marked/rejects.csv", "Authorization", "Bearer " + TOKEN).body())
        .contains("\"'=" + MARKUP.substring(0, 8));
    browser.click("Replay");
    assertPlain("To the deliveries", name);
    browser.click("To the deliveries");
    assertPlain("Holds from", name);
    browser.click("Overview");
    assertPlain("marked has 1 rejected row");
    browser.click("shapes");
    assertPlain("Reverse the colours", "SELECT \"" + MARKUP);
    assertThat(browser.texts(".chart circle")).containsExactly("2024-01-01: 1");
    assertTooltipIsPlain();

    browser.open(map(project, "shapes", "--value", "n " + MARKUP).toUri());
    assertPlain(MARKUP);
    assertTooltipIsPlain();
  }

  @Test
  void pagesFiltersAndFillsInWhatTookTooLong() {
    visit("/datasets/many/rows").click("Next").sees("Page 2").click("Next").sees("Page 3");
    assertThat(browser.texts(".grid tbody tr")).hasSize(20);

    whileLocked(
        "many",
        () ->
            visit("/datasets/many/rows?column=n&test=FROM&value=118")
                .sees("Reading a large table"));
    browser.sees("119");
    assertThat(browser.texts(".grid td:first-child")).containsExactlyInAnyOrder("118", "119");
  }

  @Test
  void leadsFromAStreamedVersionToAllThatChangedWithIt() {
    service
        .post(
            "/v1/datasets/live/events?wait=true",
            """
            {"op": "insert", "time": "2024-01-01", "data": {"id": 1}}
            {"op": "insert", "time": "2024-01-02", "data": {"id": 2}}
            {"op": "insert", "time": "2024-01-02", "data": {"id": 3}}
            {"op": "delete", "time": "2024-01-02", "data": {"id": 1}}""",
            "Authorization",
            "Bearer " + TOKEN)
        .expect(200);

    visit("/datasets/live/key?k=2")
        .click("events")
        .sees("What it changed at 2024-01-02", "History");
    assertThat(browser.texts(".grid td.number")).containsExactly("2", "3");
    browser.click("Deleted").find(".switch a:last-child[aria-current]");
    browser.sees("History");
    assertThat(browser.texts(".grid td.number")).containsExactly("1");
  }

  @Test
  void showsADeliveryWhileItLoads() {
    whileLocked(
        "live",
        () -> {
          service
              .post(
                  "/v1/datasets/live/deliveries?period=2025",
                  "id\n9\n",
                  "Authorization",
                  "Bearer " + TOKEN)
              .expect(202);
          visit("/datasets/live").sees("Read; waiting for Postgres");
        });

    browser.sees("loaded", "2025-01-01");
  }

  @Test
  void putsAnOverdueDatasetOnTop() {
    project
        .sluice(
            "sql",
            "UPDATE "
                + project.name
                + "_meta.deliveries SET committed_at = now() - interval '3 days' WHERE dataset = 'many'")
        .expect(0);

    visit("/").sees("many is overdue", "3 days ago");
  }

  @Test
  void mapsEveryMunicipalityWithoutANetwork(@TempDir Path directory) {
    TestProject food =
        new TestProject(
            directory,
            """
            datasets:
              inspections:
                mode: append
                columns: {postnr: text, total_karakter: integer}
                deliveries: ['%1$s/tilsyn.csv']
              postcodes:
                mode: replace
                columns: {postnummer: text, poststed: text, kommunenummer: text, kommunenavn: text, kategori: text}
                read: {header: false, delimiter: "\\t", encoding: windows-1252}
                deliveries: ['%1$s/postnummer-2024.tsv']
              municipalities:
                mode: replace
                columns: {kommunenummer: text, kommunenavn: text, geometry: geometry}
                deliveries: ['%1$s/kommuner-2024.geojson']
            """
                .formatted(SharedData.path("tilsyn")));
    food.write(
        "marts/grades.sql",
        """
        SELECT kommunenummer, m.kommunenavn, round(avg(total_karakter), 3) AS mean, geometry
        FROM municipalities m LEFT JOIN postcodes USING (kommunenummer) LEFT JOIN inspections ON postnr = postnummer
        GROUP BY 1, 2, 4""");
    food.sluice("run").expect(0);

    browser.open(map(food, "grades", "--value", "mean", "--reverse").toUri());

    browser.sees("357 shapes", "No data (21)");
    assertThat(browser.texts("path.shape:not([d='M0 0'])")).hasSize(357);
    assertThat(browser.texts("path.no-data[fill='url(#no-data)']")).hasSize(21);
    assertThat(browser.find(".map-legend li rect").getDomAttribute("fill"))
        .as("reversed, the best grades are the lightest")
        .isEqualTo("#fde725");
    assertThat(browser.run("return performance.getEntriesByType('resource').length")).isEqualTo(0L);
  }

  private Browser visit(String path) {
    return browser.open(service.address + path);
  }

  private void whileLocked(String table, Runnable work) {
    try (Session session = project.database().connect()) {
      session.atomically(
          () -> {
            session.execute("LOCK TABLE " + session.names().table(table));
            work.run();
          });
    }
  }

  private List<String> cities() {
    return project.rows("SELECT city FROM places ORDER BY id");
  }

  private void assertPlain(String... texts) {
    browser.sees(texts);
    assertThat(browser.texts("b, #x")).isEmpty();
    assertThat(browser.resize(380).run("return document.documentElement.scrollWidth <= innerWidth"))
        .as("the page with '%s' fits a phone", texts[0])
        .isEqualTo(true);
    browser.resize(1300);
  }

  private void assertTooltipIsPlain() {
    browser.hover("path.shape").find(".leaflet-tooltip");
    assertThat(browser.texts(".leaflet-tooltip")).containsExactly(MARKUP + "n " + MARKUP + ": 1");
  }

  private static Path map(TestProject project, String... arguments) {
    Path file = project.directory.resolve("map.html");
    project
        .sluice(
            Stream.concat(Stream.of("map", "-o", file.toString()), Stream.of(arguments))
                .toArray(String[]::new))
        .expect(0);
    return file;
  }
}
