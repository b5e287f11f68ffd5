package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Plan;
import dev.sluice.builder.mart.plan.Planner;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Unproven;
import dev.sluice.builder.mart.plan.Way;
import dev.sluice.catalog.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How a mart is maintained. It is stored in the ledger as JSON, with the catalog's answers, so that
 * a writer arrives at the same plans without asking again.
 *
 * @param follows the relations whose signed changes the plans need
 * @param layout a digest of what the plans keep in their tables
 */
record Strategy(
    Way way,
    String reason,
    List<String> follows,
    Map<String, Catalog.Table> tables,
    Map<String, String> answers,
    String layout)
    implements Catalog {
  private static final int MOST_CACHED = 1000;

  /** A stream asks for the same plans in every commit. */
  private static final Map<Map.Entry<Strategy, Analysis>, List<Stage>> PLANNED =
      new ConcurrentHashMap<>();

  static Strategy replace(String construct) {
    return new Strategy(
        Way.REPLACE,
        "Its query has "
            + construct
            + ".\nSo the whole query is run, and the difference is written.",
        List.of(),
        Map.of(),
        Map.of(),
        "");
  }

  static String layout(List<Stage> stages) {
    return Names.digest(
        stages.stream()
            .map(
                stage ->
                    stage.query() + stage.plan().state("state").map(Plan.State::query).orElse(""))
            .collect(joining()));
  }

  static String partKey(int stage) {
    return "stage " + stage;
  }

  static String refusalKey(Stage stage) {
    return partKey(stage.number()) + " " + stage.plan().way();
  }

  /** Returns the stages; none for the replace way, or if another version of Sluice chose them. */
  List<Stage> stages(Analysis analysis) {
    if (way == Way.REPLACE) {
      return List.of();
    }
    if (PLANNED.size() > MOST_CACHED) {
      PLANNED.clear();
    }
    return PLANNED.computeIfAbsent(Map.entry(this, analysis), unplanned -> replay(analysis));
  }

  /** Returns the way on a line of its own, and then why. */
  String explain() {
    return way.word() + "\n" + reason;
  }

  @Override
  public Table table(String name) {
    return known(tables, name);
  }

  @Override
  public Table part(int stage, String query) {
    return known(tables, partKey(stage));
  }

  @Override
  public String type(String query) {
    return known(answers, Names.digest(query));
  }

  @Override
  public Optional<String> refusal(Stage stage) {
    return Optional.of(known(answers, refusalKey(stage))).filter(cause -> !cause.isEmpty());
  }

  private List<Stage> replay(Analysis analysis) {
    try {
      List<Stage> stages =
          Planner.plan(analysis.resolved(), Set.copyOf(analysis.aggregates()), this);
      return layout(stages).equals(layout) ? stages : List.of();
    } catch (Unproven e) {
      return List.of();
    }
  }

  private static <T> T known(Map<String, T> answers, String question) {
    return Optional.ofNullable(answers.get(question))
        .orElseThrow(() -> new Unproven("a question without an answer"));
  }
}
