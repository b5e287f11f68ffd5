package dev.sluice.benchmarks;

/** The contenders by name. */
enum Entrant {
  COPY("`COPY`, then build the key; no history"),
  SQL("History by hand in SQL"),
  DEBEZIUM("Debezium JDBC sink, one task; no history"),
  DEBEZIUM_PARALLEL("Debezium JDBC sink, a task per core; no history"),
  SLUICE("Sluice");

  private final String title;

  Entrant(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }
}
