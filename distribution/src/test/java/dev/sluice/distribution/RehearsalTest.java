package dev.sluice.distribution;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.embedded.TestServices;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The chart's containers as processes, on servers that demand TLS and grant the least rights. */
@Tag("extended")
@Timeout(value = 12, unit = TimeUnit.MINUTES)
class RehearsalTest {
  private static final Path VALUES =
      Programs.ROOT.resolve("distribution/src/test/resources/rehearsal-values.yaml");
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final String TOKEN = UUID.randomUUID().toString();
  private static final String THRESHOLD = " [<>] [0-9.e]+$";

  private Programs programs;
  private SecureKafka kafka;
  private Pod.Node node;
  private Session warehouse;

  @BeforeEach
  void startServers(@TempDir Path folder) throws Exception {
    programs = new Programs(folder);
    Programs.require("helm", "prometheus", "curl");
    Identity identity = Identity.make(programs);
    kafka = new SecureKafka(programs, identity);
    URI server = URI.create(TestServices.embeddedPostgresUrl());
    String appUrl = server.resolve("/app").toString();
    preparePostgres(identity, appUrl);
    warehouse = connect(server.resolve("/warehouse").toString());
    node =
        new Pod.Node(
            programs,
            programs.unpackImage(),
            Map.of(
                "shop",
                    Map.of(
                        "token",
                        TOKEN,
                        "read-token",
                        "made-up-read-token",
                        "postgres-url",
                        "postgresql://shop:%s@127.0.0.1:%d/warehouse?sslmode=verify-full&sslrootcert=/etc/sluice/postgres/ca.crt"
                            .formatted(PASSWORD, server.getPort())),
                "shop-kafka",
                    Map.of(
                        "sasl.jaas.config",
                        kafka.admit("shop", PASSWORD, true),
                        "ca.crt",
                        identity.certificate()),
                "shop-postgres-ca", Map.of("ca.crt", identity.certificate()),
                "app", Map.of("url", appUrl)));
  }

  @AfterEach
  void stopServers() {
    programs.close();
    Optional.ofNullable(warehouse).ifPresent(Session::close);
    Optional.ofNullable(kafka).ifPresent(SecureKafka::close);
  }

  @Test
  void losesNothingWhileItScalesAndItsProjectChanges() throws Exception {
    Documents chart = render();
    Documents changed =
        render(
            "--set-file",
            "project.config="
                + programs.write(
                    "changed.yaml",
                    chart.all().stream()
                        .map(resource -> resource.at("/data/sluice.yaml").asText())
                        .collect(joining())
                        .replace("amount: integer}", "amount: bigint, note: text}")),
            "--set",
            "project.marts.paid=SELECT sum(amount) AS amount FROM payments");
    List<Pod> ingest =
        List.of(
            new Pod(node, chart, "Deployment", "ingest-a"),
            new Pod(node, chart, "Deployment", "ingest-b"),
            new Pod(node, changed, "Deployment", "ingest-c"));
    List<Pod> marts =
        List.of(
            new Pod(node, chart, "StatefulSet", "marts-0"),
            new Pod(node, chart, "StatefulSet", "marts-1"),
            new Pod(node, chart, "StatefulSet", "marts-2"),
            new Pod(node, changed, "StatefulSet", "marts-2"));
    List<Pod> all = Stream.concat(ingest.stream(), marts.stream()).toList();
    Prometheus prometheus = new Prometheus(programs, chart, all);

    start(ingest.get(0), ingest.get(1), marts.get(0), marts.get(1), marts.get(2));
    Traffic traffic = new Traffic(TOKEN, ingest);
    awaitMorePayments();
    marts.get(2).terminate();
    ingest.get(1).terminate();
    awaitMorePayments();
    // As in a rolling upgrade, the old pods run on, and get the new files only after a while.
    start(ingest.get(2), marts.get(3));
    for (Pod old : List.of(ingest.get(0), marts.get(0), marts.get(1))) {
      old.mountFiles(changed);
    }
    awaitMorePayments();
    ingest.get(0).terminate();
    awaitMorePayments();
    long sent = traffic.stop();

    patiently().untilAsserted(() -> assertHolds(sent));
    ingest.get(2).exec("verify");
    assertThat(new Pod(node, changed, "Pod", "test").runToEnd(ingest.get(2), marts.get(0)))
        .contains("sales_per_city")
        .doesNotContain(PASSWORD);
    patiently().untilAsserted(() -> assertEveryExpressionHasSeries(prometheus, chart));
    assertEveryMetricIsDocumented(prometheus);
    for (String stage : List.of("batches", "mutations", "changes")) {
      patiently().untilAsserted(() -> assertThat(kafka.held(stage)).as(stage).isZero());
    }
    String[] secrets = {
      PASSWORD, TOKEN, URI.create(TestServices.embeddedPostgresUrl()).getUserInfo().split(":", 2)[1]
    };
    for (Pod pod : all) {
      assertThat(pod.projectFiles()).doesNotContain(".sluice");
      assertThat(pod.log())
          .doesNotContain(secrets)
          .doesNotContain("***", "Authorization", "Sluice is stopping");
      assertThat(pod.log().lines())
          .allSatisfy(line -> assertThat(Documents.JSON.readTree(line).has("message")).isTrue());
    }
    for (String page : List.of("/", "/v1/status", "/metrics")) {
      assertThat(
              Http.send(
                      Http.to(ingest.get(2).port, page).header("Authorization", "Bearer " + TOKEN))
                  .body())
          .contains("sales_per_city")
          .doesNotContain(secrets);
    }
    assertThat(Http.send(Http.to(marts.get(0).port, "/metrics")).body())
        .contains("sluice_streams_tasks")
        .doesNotContain(secrets);
  }

  private void assertHolds(long sent) {
    assertThat(warehouse.count("SELECT count(*) FROM payments")).isEqualTo(sent);
    assertThat(warehouse.count("SELECT count(DISTINCT id) FROM payments WHERE note IS NULL"))
        .isEqualTo(sent);
    assertThat(warehouse.count("SELECT amount FROM paid")).isEqualTo(sent);
    assertThat(warehouse.count("SELECT count(*) FROM shop_meta.rejects"))
        .isEqualTo(2 * sent / Traffic.EVENTS);
    assertThat(warehouse.count("SELECT count(*) FROM orders_history")).isEqualTo(sent);
    assertThat(warehouse.count("SELECT sum(amount) FROM sales_per_city"))
        .isEqualTo(LongStream.range(Math.max(0, sent - Traffic.ORDERS), sent).sum());
    assertThat(warehouse.count("SELECT count(*) FROM products, leads")).isEqualTo(1);
    assertThat(
            warehouse.query(
                "SELECT problem FROM shop_meta.streams WHERE problem IS NOT NULL",
                row -> row.getString(1)))
        .isEmpty();
  }

  private static void assertEveryExpressionHasSeries(Prometheus prometheus, Documents chart)
      throws Exception {
    List<String> expressions = new ArrayList<>();
    chart
        .first("PrometheusRule")
        .findValuesAsText("expr")
        .forEach(alert -> expressions.add(alert.replaceFirst(THRESHOLD, "")));
    expressions.add(chart.first("ScaledObject").findValue("query").asText());
    Documents.JSON
        .readTree(Documents.CHART.resolve("files/dashboard.json").toFile())
        .findValuesAsText("expr")
        .forEach(
            panel ->
                expressions.add(
                    panel
                        .replace("$sluice", Prometheus.DEPLOYMENT)
                        .replace("$__rate_interval", "10m")));
    List<String> empty = new ArrayList<>();
    for (String expression : expressions) {
      if (prometheus.query(expression).isEmpty()) {
        empty.add(expression);
      }
    }
    assertThat(empty).isEmpty();
    assertThat(prometheus.query("max(sluice_lag_records) + max(sluice_topic_faults)"))
        .containsExactly(0.0);
    assertThat(prometheus.query("sum(sluice_streams_tasks{kind='active'})")).containsExactly(8.0);
    assertThat(prometheus.query("sum(sluice_streams_tasks{kind='standby'})")).containsExactly(8.0);
    assertThat(prometheus.query("max(sluice_slot_retained_bytes) > 0")).hasSize(1);
    assertThat(prometheus.query("min(sluice_rocksdb_budget_bytes) > 0")).hasSize(1);
  }

  private static void assertEveryMetricIsDocumented(Prometheus prometheus) throws Exception {
    String manual = Files.readString(Programs.ROOT.resolve("docs/monitoring.md"));
    assertThat(
            prometheus.names().stream()
                .filter(name -> name.startsWith("sluice_"))
                .map(name -> name.replaceFirst("_(bucket|count|sum|max)$", ""))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            Pattern.compile("(?m)^\\| `(sluice_\\w+)`")
                .matcher(manual)
                .results()
                .map(row -> row.group(1))
                .toList());
  }

  private Documents render(Object... options) throws Exception {
    return Documents.render(
        programs,
        Stream.concat(
                Stream.of(
                    "-f",
                    Documents.PRODUCTION,
                    "-f",
                    VALUES,
                    "--set",
                    "kafka.bootstrapServers=" + kafka.address),
                Stream.of(options))
            .toArray());
  }

  private static void start(Pod... pods) throws IOException {
    for (Pod pod : pods) {
      pod.start();
    }
    Stream.of(pods).forEach(Pod::awaitProbes);
  }

  private void awaitMorePayments() {
    String count = "SELECT count(*) FROM payments";
    long wanted = warehouse.count(count) + 10 * Traffic.EVENTS;
    patiently().until(() -> warehouse.count(count) >= wanted);
  }

  private static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1));
  }

  private static void preparePostgres(Identity identity, String appUrl) throws IOException {
    try (Session admin = connect(TestServices.embeddedPostgresUrl())) {
      Path data =
          Path.of(admin.first("SHOW data_directory", row -> row.getString(1)).orElseThrow());
      Files.writeString(data.resolve("server.crt"), identity.certificate());
      Path key = Files.writeString(data.resolve("server.key"), identity.key());
      Files.setOwner(
          Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------")),
          Files.getOwner(data));
      Stream.of(
              "ALTER SYSTEM SET ssl = on",
              "SELECT pg_reload_conf()",
              "CREATE DATABASE app",
              "CREATE DATABASE warehouse",
              "REVOKE ALL ON DATABASE warehouse FROM public",
              "CREATE USER shop PASSWORD '" + PASSWORD + "'",
              "GRANT CONNECT, CREATE, TEMPORARY ON DATABASE warehouse TO shop")
          .forEach(admin::execute);
    }
    try (Session app = connect(appUrl)) {
      app.execute(
          "CREATE TABLE public.products (id integer PRIMARY KEY); INSERT INTO products VALUES (1)");
    }
  }

  private static Session connect(String url) {
    return new Database(url, "shop", ZoneOffset.UTC).connect();
  }
}
