package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Definition.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Takes a stored definition to what the project now lists, without losing data. */
public final class Evolution {
  private final Definition current;
  private final List<Definition> revisions;
  private final Dataset wanted;

  private Evolution(Definition current, List<Definition> revisions, Dataset wanted) {
    this.current = current;
    this.revisions = revisions;
    this.wanted = wanted;
  }

  /**
   * Returns the next revision, or the current one if the project agrees with it.
   *
   * @param revisions the earlier revisions, which tell the fields' former names
   * @param postgis whether a new geometry column takes PostGIS's type
   * @throws ConfigurationException if the change could lose data
   */
  public static Definition next(
      Definition current, List<Definition> revisions, Dataset wanted, boolean postgis) {
    return new Evolution(current, revisions, wanted).next(postgis);
  }

  /** Says in sentences how a revision differs from the one that it evolved from. */
  public static List<String> describe(Definition before, Definition after) {
    List<String> changes = new ArrayList<>();
    for (int id = 0; id < after.fields().size(); id++) {
      Field field = after.fields().get(id);
      String subject = after.dataset() + ": column " + field.name();
      if (id >= before.fields().size()) {
        changes.add(subject + " added as " + field.type());
        continue;
      }
      Field old = before.fields().get(id);
      if (!old.name().equals(field.name())) {
        changes.add(subject + " renamed from " + old.name());
      }
      if (!old.type().equals(field.type())) {
        changes.add(subject + " widened from " + old.type() + " to " + field.type());
      }
      if (old.listed() != field.listed()) {
        changes.add(
            subject + (field.listed() ? " listed again" : " no longer listed; its data stays"));
      }
    }
    return changes;
  }

  private Definition next(boolean postgis) {
    if (wanted.mode() != current.mode()) {
      throw needsNewDataset("mode", current.mode().label(), wanted.mode().label());
    }
    if (!wanted.source().equals(current.source())) {
      throw needsNewDataset(
          "source", current.source().orElse("none"), wanted.source().orElse("none"));
    }
    Map<Integer, Column> matches = match();
    List<Field> fields = new ArrayList<>();
    for (int id = 0; id < current.fields().size(); id++) {
      Field field = current.fields().get(id);
      Column column = matches.get(id);
      fields.add(
          column == null
              ? new Field(field.name(), field.type(), false, field.tracked(), field.postgis())
              : change(field, column));
    }
    for (Column column : wanted.columns()) {
      if (!matches.containsValue(column)) {
        refuseRevertedRename(column, matches.keySet());
        fields.add(Definition.field(column, postgis));
      }
    }
    refuseRepeatedNames(fields);
    // The order in which a key's columns are listed does not change what it identifies.
    List<String> key = current.key().stream().map(id -> fields.get(id).name()).toList();
    if (!Set.copyOf(key).equals(Set.copyOf(wanted.key()))) {
      throw needsNewDataset("mutation_key", key.toString(), wanted.key().toString());
    }
    return fields.equals(current.fields())
        ? current
        : new Definition(
            current.dataset(),
            current.revision() + 1,
            current.mode(),
            List.copyOf(fields),
            current.key(),
            current.source());
  }

  /** Pairs field ids with the columns that continue them. A {@code was} goes before a name. */
  private Map<Integer, Column> match() {
    Map<Integer, Column> matches = new HashMap<>();
    for (Column column : wanted.columns()) {
      if (column.was().isEmpty()) {
        continue;
      }
      String was = column.was().get();
      Optional<Integer> id =
          idOf(column.name()).filter(renamed -> wasCalled(renamed, was)).or(() -> idOf(was));
      Column rival = id.isPresent() ? matches.put(id.get(), column) : null;
      if (rival != null) {
        throw new ConfigurationException(
            "Cannot rename a column of %s to both '%s' and '%s': remove 'was' from one of them"
                .formatted(current.dataset(), rival.name(), column.name()));
      }
    }
    for (Column column : wanted.columns()) {
      if (!matches.containsValue(column)) {
        idOf(column.name()).ifPresent(id -> matches.putIfAbsent(id, column));
      }
    }
    return matches;
  }

  private Field change(Field field, Column column) {
    if (!Widening.keepsValues(field.type(), column.type())) {
      throw new ConfigurationException(
          "Cannot change the column '%s' of %s from %s to %s, which could lose data. Keep the type, add a column under a new name (its 'from' can name the same field), or start over with 'sluice drop %s'"
              .formatted(
                  column.name(),
                  current.dataset(),
                  field.type(),
                  column.type(),
                  current.dataset()));
    }
    if (field.tracked() != column.track()) {
      throw needsNewDataset(
          "'track' of the column '" + column.name() + "'",
          "" + field.tracked(),
          "" + column.track());
    }
    return new Field(column.name(), column.type(), true, column.track(), field.postgis());
  }

  private void refuseRevertedRename(Column column, Set<Integer> matched) {
    for (int id = 0; id < current.fields().size(); id++) {
      if (!matched.contains(id) && wasCalled(id, column.name())) {
        String name = current.fields().get(id).name();
        throw new ConfigurationException(
            "Cannot add the column '%s' to %s: it has been renamed to '%s', so this sluice.yaml seems out of date. List it as '%s', or rename it back with 'was: %s'"
                .formatted(column.name(), current.dataset(), name, name, name));
      }
    }
  }

  private void refuseRepeatedNames(List<Field> fields) {
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.name())) {
        throw new ConfigurationException(
            "Cannot rename a column of %s to '%s': the table has another column of that name. Choose another name, or remove 'was'"
                .formatted(current.dataset(), field.name()));
      }
    }
  }

  private Optional<Integer> idOf(String name) {
    return IntStream.range(0, current.fields().size())
        .filter(id -> current.fields().get(id).name().equals(name))
        .boxed()
        .findFirst();
  }

  private boolean wasCalled(int id, String name) {
    return revisions.stream()
        .map(Definition::fields)
        .anyMatch(fields -> id < fields.size() && fields.get(id).name().equals(name));
  }

  private ConfigurationException needsNewDataset(String setting, String from, String to) {
    return new ConfigurationException(
        "Cannot change the %s of %s from %s to %s, which could lose data. Load it under a new dataset name, or start over with 'sluice drop %s'"
            .formatted(setting, current.dataset(), from, to, current.dataset()));
  }
}
