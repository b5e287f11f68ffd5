package dev.sluice.distribution;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A rendered pod as a local process, with its own arguments, variables and files. A folder stands
 * for its root, and a port on loopback for its address.
 */
final class Pod {
  private static final Pattern MOUNTED =
      Pattern.compile("(?<=^|[ =])/(project|tmp|var/lib/sluice|etc/sluice)\\b");

  final String name;
  final int port;
  private final Node node;
  private final JsonNode spec;
  private final JsonNode container;
  private final Path root;
  private final Map<String, String> environment = new HashMap<>();
  private Process process;

  /**
   * Where pods run.
   *
   * @param bin the image's programs
   * @param secrets each secret's keys and values
   */
  record Node(Programs programs, Path bin, Map<String, Map<String, String>> secrets) {}

  /** Takes the pod of the chart's resource of a kind. */
  Pod(Node node, Documents chart, String kind, String name) throws IOException {
    this.node = node;
    this.name = name;
    port = Programs.freePort();
    spec = chart.first(kind).at(kind.equals("Pod") ? "/spec" : "/spec/template/spec");
    container = spec.at("/containers/0");
    root = Files.createTempDirectory(node.programs.folder, name);
    mountFiles(chart);
    container
        .path("env")
        .forEach(
            variable -> environment.put(variable.path("name").asText(), local(value(variable))));
    environment.put("PATH", node.bin + ":" + System.getenv("PATH"));
    String limit = container.at("/resources/limits/memory").asText().replace("i", "");
    environment.merge(
        "SLUICE_JAVA_OPTS",
        " -XX:MaxRAM=" + limit + " -Djava.io.tmpdir=" + local("/tmp"),
        String::concat);
  }

  /** Gives it the files of a chart's ConfigMap, which a kubelet also does for a running pod. */
  void mountFiles(Documents chart) throws IOException {
    for (JsonNode mount : container.path("volumeMounts")) {
      mount(
          Path.of(local(mount.path("mountPath").asText())),
          files(chart, mount.path("name").asText()));
    }
  }

  String role() {
    return container.path("name").asText();
  }

  Pod start() throws IOException {
    process =
        node.programs.start(
            name,
            environment,
            node.bin.resolve("sluice"),
            words("args").stream()
                .map(word -> word.replace("0.0.0.0:8080", "127.0.0.1:" + port))
                .toList());
    return this;
  }

  /** Runs a pod that has a command of its own, given the pods that answer for the services. */
  String runToEnd(Pod... services) throws IOException, InterruptedException {
    String script = words("args").get(0);
    for (Pod service : services) {
      script =
          script.replace("shop-sluice-" + service.role() + ":8080", "127.0.0.1:" + service.port);
    }
    return node.programs.run(environment, words("command"), script).succeeded();
  }

  /** Runs a command of Sluice, as kubectl exec does. */
  String exec(String command) throws IOException, InterruptedException {
    return node.programs
        .run(environment, node.bin.resolve("sluice"), command, "-p", local("/project"))
        .succeeded();
  }

  void awaitProbes() {
    for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
      String path = container.path(probe).at("/httpGet/path").asText();
      await(name + "'s " + probe)
          .atMost(Duration.ofMinutes(4))
          .pollInterval(Duration.ofMillis(300))
          .failFast(() -> assertThat(process.isAlive()).as(log()).isTrue())
          .until(() -> Http.status(Http.to(port, path)) == 200);
    }
  }

  void terminate() throws InterruptedException {
    process.destroy();
    assertThat(
            process.waitFor(spec.path("terminationGracePeriodSeconds").asLong(), TimeUnit.SECONDS))
        .as(name + " ends within its grace period")
        .isTrue();
  }

  String log() throws IOException {
    return node.programs.log(name);
  }

  /** Returns what lies in the project folder, which is read-only in a cluster. */
  List<String> projectFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of(local("/project")))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Lays files out as a kubelet does: each is a link into a hidden folder. */
  private static void mount(Path folder, Map<String, String> files) throws IOException {
    Files.createDirectories(folder);
    if (files.isEmpty()) {
      return;
    }
    Path version = Files.createTempDirectory(folder, "..");
    for (var file : files.entrySet()) {
      Files.writeString(version.resolve(file.getKey()), file.getValue());
    }
    Path link = Files.createSymbolicLink(folder.resolve("..next"), version.getFileName());
    Files.move(link, folder.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
    for (String file : files.keySet()) {
      if (!Files.isSymbolicLink(folder.resolve(file))) {
        Files.createSymbolicLink(folder.resolve(file), Path.of("..data", file));
      }
    }
  }

  private Map<String, String> files(Documents chart, String volumeName) {
    Map<String, String> files = new HashMap<>();
    for (JsonNode volume : spec.path("volumes")) {
      if (!volume.path("name").asText().equals(volumeName)) {
        continue;
      }
      files.putAll(node.secrets.getOrDefault(volume.at("/secret/secretName").asText(), Map.of()));
      chart.all().stream()
          .filter(
              resource ->
                  volume.has("configMap")
                      && resource.at("/metadata/name").equals(volume.at("/configMap/name")))
          .forEach(
              map ->
                  map.path("data")
                      .properties()
                      .forEach(file -> files.put(file.getKey(), file.getValue().asText())));
    }
    return files;
  }

  private String value(JsonNode variable) {
    JsonNode secret = variable.at("/valueFrom/secretKeyRef");
    if (secret.isObject()) {
      return requireNonNull(
          node.secrets.get(secret.path("name").asText()).get(secret.path("key").asText()));
    }
    return variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("metadata.name")
        ? name
        : variable.required("value").asText();
  }

  private List<String> words(String key) {
    return container.path(key).valueStream().map(word -> local(word.asText())).toList();
  }

  private String local(String text) {
    return MOUNTED.matcher(text).replaceAll(Matcher.quoteReplacement(root.toString()) + "$0");
  }
}
