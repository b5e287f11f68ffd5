package dev.sluice.builder.table;

import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Evolution;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a dataset's tables need, to agree with the project. */
public sealed interface Plan {
  /** Returns the definition that holds afterwards. */
  Definition definition();

  /** Says in sentences what changes. */
  List<String> changes();

  /** Nothing. */
  record Keep(Definition definition) implements Plan {
    @Override
    public List<String> changes() {
      return List.of();
    }
  }

  /** The dataset is new. */
  record Create(Definition definition) implements Plan {
    @Override
    public List<String> changes() {
      return List.of(definition.dataset() + ": table created");
    }
  }

  /**
   * A change in place.
   *
   * @param repair whether the history view or its function is missing
   */
  record Evolve(Definition before, Definition definition, boolean repair) implements Plan {
    @Override
    public List<String> changes() {
      List<String> changes = new ArrayList<>(Evolution.describe(before, definition));
      if (repair) {
        changes.add(definition.dataset() + ": history view and function made again");
      }
      return changes;
    }

    /** Tells whether rows now read otherwise than the stream state has them. */
    boolean outdatesStreamState() {
      return IntStream.range(0, before.fields().size())
          .anyMatch(
              id -> !before.fields().get(id).type().equals(definition.fields().get(id).type()));
    }
  }

  /** A change that would lose data, had the dataset any. */
  record Remake(Definition before, Definition definition) implements Plan {
    @Override
    public List<String> changes() {
      return List.of(definition.dataset() + ": table remade, as it held no data");
    }
  }
}
