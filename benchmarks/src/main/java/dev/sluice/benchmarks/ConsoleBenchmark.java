package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Measures how soon each page of the console answers, and how soon it is whole. */
@Command(name = "console", showDefaultValues = true, description = "Times the console's pages")
final class ConsoleBenchmark implements Callable<Integer> {
  private static final long SMALL_ROWS = 10_000;

  /** Marks a page that has left a gap for the browser to fill. */
  private static final String GAP = "data-pending";

  @Option(names = "--rows", description = "Rows in the dataset")
  private long rows = 10_000_000;

  @ParentCommand @Nullable Benchmark parent;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private record Answer(Duration time, String html) {}

  /** One visit: the time of its answer and, if that had a gap, of the request that filled it. */
  private record Visit(Duration answer, Optional<Duration> gap) {}

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < SMALL_ROWS || common.runs < 1) {
      System.err.println("--rows must be at least " + SMALL_ROWS + ", and --runs at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url());
        SluiceProject project = common.project(postgres, kafka)) {
      BrowsedDataset small = new BrowsedDataset("small", new Generator(common.seed, SMALL_ROWS));
      BrowsedDataset large = new BrowsedDataset("large", new Generator(common.seed, rows));
      small.define(project);
      large.define(project);
      project.serve();
      URI console = project.console();
      small.load(project, common.work);
      large.load(project, common.work);
      database.settle();
      for (BrowsedDataset.Page page : small.pages(database)) {
        visit(console, page);
      }
      String table = measure(console, large.pages(database), common.runs);
      System.out.printf(
          Locale.ROOT,
          "%,d rows, seed %d. Median and range of %d visits, the first among them; every page checked.%n%s%n%s",
          rows,
          common.seed,
          common.runs,
          common.machine(database),
          table);
    }
    return CommandLine.ExitCode.OK;
  }

  private String measure(URI console, List<BrowsedDataset.Page> pages, int runs)
      throws IOException, InterruptedException {
    StringBuilder table =
        new StringBuilder(
            "| Page | Answer | Visits with a gap | Filling it |\n|---|--:|--:|--:|\n");
    long slowest = 0;
    for (BrowsedDataset.Page page : pages) {
      Times answers = new Times();
      Times filling = new Times();
      int gaps = 0;
      for (int run = 0; run < runs; run++) {
        Visit visit = visit(console, page);
        answers.add(visit.answer);
        visit.gap.ifPresent(filling::add);
        gaps += visit.gap.isPresent() ? 1 : 0;
        slowest = Math.max(slowest, visit.answer.toMillis());
      }
      table.append(
          "| %s | %s | %d | %s |\n"
              .formatted(
                  page.title(), answers.describe(), gaps, gaps == 0 ? "" : filling.describe()));
    }
    return table + "\nThe slowest answer took " + slowest + " ms.\n";
  }

  private Visit visit(URI console, BrowsedDataset.Page page)
      throws IOException, InterruptedException {
    Answer first = get(console.resolve(page.path()));
    Optional<Answer> second =
        first.html.contains(GAP)
            ? Optional.of(
                get(
                    console.resolve(
                        page.path() + (page.path().contains("?") ? "&" : "?") + "patient=true")))
            : Optional.empty();
    if (!second.orElse(first).html.contains(page.expected())) {
      throw new IllegalStateException("%s lacks '%s'".formatted(page.path(), page.expected()));
    }
    return new Visit(first.time, second.map(Answer::time));
  }

  private Answer get(URI address) throws IOException, InterruptedException {
    long start = System.nanoTime();
    HttpResponse<String> response =
        client.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    if (response.statusCode() != 200) {
      throw new IllegalStateException(address + " failed: " + response.body());
    }
    return new Answer(time, response.body());
  }
}
