package dev.sluice.cli;

import dev.sluice.cli.TestProject.Result;
import java.util.List;
import java.util.stream.Stream;

/** One dataset of a project: ways to deliver to it, and to see what Postgres holds of it. */
record TestDataset(TestProject project, String name) {
  Result deliver(String file, String content, String... options) {
    return project.deliver(name, name + "/" + file, content, options);
  }

  /** Offers CSV for a period. */
  Result offer(String period, String csv, String... options) {
    return deliver(
        "delivery.csv",
        csv,
        Stream.concat(Stream.of("--period", period), Stream.of(options)).toArray(String[]::new));
  }

  /** Offers CSV for a period, which must go well. */
  Result load(String period, String csv, String... options) {
    return offer(period, csv, options).expect(0);
  }

  List<String> rows(String columns) {
    return project.rows("SELECT %s FROM %s ORDER BY %1$s".formatted(columns, name));
  }

  long count() {
    return Long.parseLong(project.value("SELECT count(*) FROM " + name));
  }

  /** Returns every version by key and time, with the days on which it begins and ends. */
  List<String> history(String key, String columns) {
    return project.rows(
        "SELECT %s, %s, _valid_from::date, _valid_to::date FROM %s_history h ORDER BY %1$s, h._valid_from"
            .formatted(key, columns, name));
  }

  List<String> ledger(String columns) {
    return meta("deliveries", columns, "id");
  }

  /** Returns each delivery's rows read, inserted, updated, deleted, unchanged and rejected. */
  List<String> counts() {
    return ledger("rows_read, inserted, updated, deleted, unchanged, rejected");
  }

  List<String> rejects(String columns) {
    return meta("rejects", columns, "delivery_id, line");
  }

  private List<String> meta(String table, String columns, String order) {
    return project.rows(
        "SELECT %s FROM %s_meta.%s WHERE dataset = '%s' ORDER BY %s"
            .formatted(columns, project.name, table, name, order));
  }
}
