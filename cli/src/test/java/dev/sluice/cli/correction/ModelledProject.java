package dev.sluice.cli.correction;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.Model.Row;
import dev.sluice.cli.correction.Model.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A project with a workload for each of some shapes, and a mart that joins the first two. */
public final class ModelledProject implements AutoCloseable {
  private static final int DIFFERENCES_SHOWN = 12;
  private static final String VERSIONS =
      "SELECT concat(id, '|', label, '|', amount, '|', day, '|', round(extract(epoch FROM _valid_from) * 1e6), '|', %s, '|', _delivery) FROM %s";

  public final TestProject project;
  public final List<Workload> workloads = new ArrayList<>();

  /** The same project in another folder, with settings under which no row is bad. */
  private final TestProject lenient;

  private final List<Shape> shapes;

  public ModelledProject(Path directory, List<Shape> shapes, Workload.Size size, long seed) {
    this.shapes = shapes;
    project = new TestProject(directory.resolve("strict"), "");
    lenient = new TestProject(directory.resolve("lenient"), "");
    configure("");
    Random seeds = new Random(seed);
    shapes.forEach(
        shape -> workloads.add(new Workload(project, lenient, shape, size, seeds.nextLong())));
  }

  /** Writes the project's files anew, with some more top-level settings. */
  public void configure(String settings) {
    for (TestProject folder : List.of(project, lenient)) {
      String datasets =
          shapes.stream().map(shape -> shape.yaml(folder == lenient)).collect(joining());
      folder.write(
          "sluice.yaml", "name: " + project.name + "\n" + settings + "\ndatasets:\n" + datasets);
      folder.write(
          "marts/joined.sql",
          "SELECT l.label, count(*) AS pairs, coalesce(sum(r.amount), 0) AS total FROM %s l JOIN %s r USING (id) GROUP BY 1"
              .formatted(shapes.get(0).dataset(), shapes.get(1).dataset()));
    }
  }

  /** Compares tables, histories, ledger and mart with the models, and runs {@code verify}. */
  public void check(String situation) {
    List<List<Row>> tables = new ArrayList<>();
    for (Workload workload : workloads) {
      Model model = workload.model;
      String dataset = model.shape.dataset();
      List<Version> history = model.history();
      List<Version> current =
          history.stream().filter(version -> version.to() == Model.OPEN).toList();
      tables.add(current.stream().map(Version::row).toList());
      if (!model.shape.appends()) {
        compare(
            situation,
            VERSIONS.formatted("round(extract(epoch FROM _valid_to) * 1e6)", dataset + "_history"),
            history.stream().map(ModelledProject::spell));
      }
      compare(
          situation,
          VERSIONS.formatted("''", dataset),
          current.stream().map(ModelledProject::spell));
      compare(
          situation,
          "SELECT delivery, rows_read, rejected FROM %s_meta.deliveries WHERE dataset = '%s' AND status = 'loaded'"
              .formatted(project.name, dataset),
          model.deliveries.stream()
              .map(
                  loaded ->
                      loaded.file().deliveryName()
                          + ","
                          + loaded.file().lines().size()
                          + ","
                          + model.rejected(loaded)));
    }
    compare(
        situation,
        "SELECT concat(label, '|', pairs, '|', total) FROM joined",
        join(tables.get(0), tables.get(1)));
    TestProject.Result verified = project.sluice("verify");
    assertThat(verified.exitCode())
        .as("verify %s%n%s%s", situation, verified.out(), verified.err())
        .isZero();
  }

  @Override
  public void close() throws Exception {
    project.close();
    lenient.close();
  }

  private static Stream<String> join(List<Row> left, List<Row> right) {
    Map<Integer, List<Row>> byId = right.stream().collect(Collectors.groupingBy(Row::id));
    Map<String, List<Row>> byLabel = new HashMap<>();
    for (Row row : left) {
      for (Row match : byId.getOrDefault(row.id(), List.of())) {
        byLabel.computeIfAbsent(row.label(), unused -> new ArrayList<>()).add(match);
      }
    }
    return byLabel.entrySet().stream()
        .map(
            group ->
                group.getKey()
                    + "|"
                    + group.getValue().size()
                    + "|"
                    + group.getValue().stream()
                        .mapToInt(row -> Integer.parseInt("0" + row.amount()))
                        .sum());
  }

  /** AssertJ's own comparison in any order takes quadratic time. */
  private void compare(String situation, String query, Stream<String> expected) {
    Map<String, Integer> surplus = new HashMap<>();
    project.rows(query).forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    assertThat(
            surplus.entrySet().stream()
                .filter(row -> row.getValue() != 0)
                .map(Object::toString)
                .sorted()
                .limit(DIFFERENCES_SHOWN))
        .as("rows too many (+) and too few (-) %s%nin %s", situation, query)
        .isEmpty();
  }

  private static String spell(Version version) {
    Row row = version.row();
    return String.join(
        "|",
        Integer.toString(row.id()),
        row.label(),
        row.amount(),
        row.day().toString(),
        version.from() == Long.MIN_VALUE ? "-Infinity" : Long.toString(version.from()),
        version.to() == Model.OPEN ? "" : Long.toString(version.to()),
        version.delivery());
  }
}
