package dev.sluice.embedded;

import java.util.List;

/** The kinds of server, and what their keepers' JVMs need. */
enum Service {
  POSTGRES("Postgres", "-Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"),
  // The broker does little per byte, so the optimizing compiler costs more time than it saves.
  KAFKA("Kafka", "-Xms256m -Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1");

  private final String title;
  private final String javaOptions;

  Service(String title, String javaOptions) {
    this.title = title;
    this.javaOptions = javaOptions;
  }

  String title() {
    return title;
  }

  List<String> javaOptions() {
    return List.of(javaOptions.split(" "));
  }
}
