package dev.sluice.benchmarks;

/** What is timed. */
enum Step {
  FIRST_LOAD("First load"),
  SECOND_LOAD("Second load"),
  UNDO_SECOND("Undo of the second load"),
  RECOVER("Recovery of the first load's state"),
  UNDO_FIRST("Undo of the first load");

  private final String title;

  Step(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** Returns the load that this step is compared with. */
  Step load() {
    return switch (this) {
      case FIRST_LOAD, RECOVER, UNDO_FIRST -> FIRST_LOAD;
      case SECOND_LOAD, UNDO_SECOND -> SECOND_LOAD;
    };
  }
}
