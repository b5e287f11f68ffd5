package dev.sluice.web.console;

import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.ingest.delivery.Corrections;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.web.Gate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** What the console can change: uploads, undo and replay. */
public record Actions(Gate gate) {
  /**
   * The question before an undo.
   *
   * @param later how many other deliveries may have built on it
   * @param marts those that read the dataset, directly or not
   */
  public record Confirmation(
      DatasetHead dataset, DeliveryLog.Line line, long later, List<String> marts) {}

  /** How an undo or a replay ended. */
  public record Report(
      DatasetHead dataset, String title, String doneWord, List<Outcome> outcomes) {}

  void askForFile(Scene scene) {
    scene.visit().show("upload", scene.dataset());
  }

  void confirmUndo(Scene scene) {
    DatasetHead dataset = scene.dataset();
    DeliveryLog.Line line = scene.delivery();
    Set<String> marts = new TreeSet<>();
    addReaders(new MartStates(scene.session()), dataset.name(), marts);
    scene
        .visit()
        .show(
            "undo",
            new Confirmation(
                dataset,
                line,
                new DeliveryLog(scene.session(), dataset.name()).after(line),
                List.copyOf(marts)));
  }

  void undo(Scene scene) {
    DatasetHead dataset = scene.dataset();
    String delivery = scene.delivery().reference();
    scene
        .visit()
        .show(
            "report",
            new Report(
                dataset,
                "Undo",
                "undone",
                correct(
                    scene, corrections -> List.of(corrections.undo(dataset.listed(), delivery)))));
  }

  void replay(Scene scene) {
    DatasetHead dataset = scene.dataset();
    scene
        .visit()
        .show(
            "report",
            new Report(
                dataset,
                "Replay",
                "replayed",
                correct(
                    scene, corrections -> corrections.replay(dataset.listed(), Optional.empty()))));
  }

  private List<Outcome> correct(Scene scene, Function<Corrections, List<Outcome>> work) {
    Instant deadline = Instant.now().plus(Gate.LONGEST_WAIT);
    Runnable whileWaiting =
        () -> {
          if (gate.isClosed() || Instant.now().isAfter(deadline)) {
            throw new UnreachableException(
                "Stopped waiting for a mart builder. The change may still come about: look at the deliveries");
          }
        };
    try (Courier courier = scene.backend().courier(scene.session(), whileWaiting)) {
      return work.apply(new Corrections(scene.project(), scene.session(), courier));
    }
  }

  private static void addReaders(MartStates states, String input, Set<String> marts) {
    for (String mart : states.reading(input)) {
      if (marts.add(mart)) {
        addReaders(states, mart, marts);
      }
    }
  }
}
