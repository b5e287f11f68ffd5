package dev.sluice.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A keyed dataset with two deliveries, rejects and a mart, and the console's pages about it. */
record BrowsedDataset(String name, Generator generator) {
  private static final int BAD_ROWS = 1000;

  /** A page, and text that it has only if it shows the right rows. */
  record Page(String title, String path, String expected) {}

  void define(SluiceProject project) throws IOException {
    project.define(
        name,
        "mode: mutation, mutation_key: id, instruction: change, read: {max_errors: %d}, columns: {id: bigint, name: text, status: text, amount: 'numeric(12,2)', born: date}"
            .formatted(BAD_ROWS));
    project.defineMart(
        name + "_days", "SELECT born, count(*), sum(amount) FROM " + name + " GROUP BY 1");
  }

  /** The second delivery holds just the changes, which makes it quick to load. */
  void load(SluiceProject project, Path work) throws IOException, InterruptedException {
    deliver(project, work, "2025-01", lines("insert", generator.first()));
    deliver(
        project,
        work,
        "2025-02",
        Stream.of(
                lines("mutate", generator.closed().map(Row::changed)),
                lines("delete", generator.gone()),
                Stream.generate(() -> "insert,unknown,,,,").limit(BAD_ROWS))
            .reduce(Stream.empty(), Stream::concat));
  }

  List<Page> pages(Database database) throws SQLException {
    String path = "/datasets/" + name;
    String table = SluiceProject.SCHEMA + "." + name;
    String first = path + "/deliveries/" + delivery(database, "2025-01");
    String second = path + "/deliveries/" + delivery(database, "2025-02");
    String lowest = database.value("SELECT min(id) FROM " + table);
    String changed = database.value("SELECT min(id) FROM " + table + " WHERE status = 'amended'");
    String gone = Long.toString(generator.gone().mapToLong(Row::id).min().orElseThrow());
    String deep = database.value("SELECT id FROM " + table + " ORDER BY id OFFSET 5000 LIMIT 1");
    String rare = database.value("SELECT name FROM " + table + " WHERE id = " + deep);
    String asOf = path + "/rows?as_of=2025-01-15";
    return List.of(
        new Page("Overview", "/", name + " has 1,000 rejected rows"),
        new Page("Deliveries", path, "2025-02"),
        new Page("The first delivery", first, key(lowest)),
        new Page("The second delivery", second, key(changed)),
        new Page("What that deleted", second + "?show=deleted", key(gone)),
        new Page("Undo's question", second + "/undo", name + "_days"),
        new Page("Rows", path + "/rows", key(lowest)),
        new Page("Rows, page 101", path + "/rows?page=100", key(deep)),
        new Page("Rows by key", path + "/rows?column=id&value=" + deep, key(deep)),
        new Page(
            "Rows with a value that 4% have",
            path + "/rows?column=status&value=amended", key(changed)),
        new Page(
            "Rows with a rare value, no index",
            path + "/rows?column=name&value=" + rare.replace(' ', '+'),
            key(deep)),
        new Page("Rows as of a date", asOf, key(lowest)),
        new Page("A deleted key as of a date", asOf + "&column=id&value=" + gone, key(gone)),
        new Page("A key's history", path + "/key?k=" + changed, "amended"),
        new Page("Rejects", path + "/rejects", "insert,unknown"),
        new Page("Upload", path + "/upload", "Dry run"),
        new Page("A mart with a chart", "/marts/" + name + "_days", "<polyline"));
  }

  private static String key(String id) {
    return "key?k=" + id + "\"";
  }

  private String delivery(Database database, String period) throws SQLException {
    return database.value(
        "SELECT id FROM %s_meta.deliveries WHERE dataset = '%s' AND delivery = '%s'"
            .formatted(SluiceProject.SCHEMA, name, period));
  }

  private static Stream<String> lines(String change, Stream<Row> rows) {
    return rows.map(
        row ->
            change
                + ","
                + row.id()
                + ","
                + row.name()
                + ","
                + row.status()
                + ","
                + row.amount()
                + ","
                + row.born());
  }

  private void deliver(SluiceProject project, Path work, String period, Stream<String> lines)
      throws IOException, InterruptedException {
    Path file = work.resolve(name + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("change,id,name,status,amount,born\n");
      for (Iterator<String> line = lines.iterator(); line.hasNext(); ) {
        out.append(line.next()).append('\n');
      }
    }
    project.run("deliver", name, file.toString(), "--period", period);
    System.err.printf("Loaded %s %s%n", name, period);
  }
}
