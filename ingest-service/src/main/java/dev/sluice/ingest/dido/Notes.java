package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Setting;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a DiDo project asks for and does not get. Each note is given once. */
final class Notes {
  private final Set<String> notes = new LinkedHashSet<>();

  void add(Setting place, String message) {
    add(place.describe(message));
  }

  void add(String note) {
    notes.add(note);
  }

  List<String> all() {
    return List.copyOf(notes);
  }
}
