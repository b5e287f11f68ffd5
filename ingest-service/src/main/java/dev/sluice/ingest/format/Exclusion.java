package dev.sluice.ingest.format;

import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.codec.Json;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The fields under a dataset's {@code exclude}, matched as loosely as a column's. */
final class Exclusion {
  /** Stands for a record from which the excluded fields cannot be cut. */
  static final String WITHHELD = "(not kept, since it may hold an excluded field)";

  private static final Set<String> ENVELOPE = Set.of("op", "time", "id");
  private static final Pattern HALF_A_CHARACTER = Pattern.compile("\\p{Cs}");

  private final List<String> paths;
  private final Set<String> unmet;

  Exclusion(List<String> paths) {
    this.paths = paths;
    this.unmet = new LinkedHashSet<>(paths);
  }

  boolean covers(String field) {
    List<String> matches = paths.stream().filter(path -> FieldNames.alike(path, field)).toList();
    matches.forEach(unmet::remove);
    return !matches.isEmpty();
  }

  String withhold(String record) {
    return paths.isEmpty() ? record : WITHHELD;
  }

  /** Returns a JSON record without the fields, be they its own or a feature's properties. */
  JsonPart cut(JsonPart record) throws IOException {
    return paths.isEmpty() ? record : cut(record, "");
  }

  /**
   * Returns an event without the fields, in its row and beside it. Unlike a row, it need not be
   * sound.
   */
  String cutFromEvent(String event, boolean mayHaveEnvelope) {
    if (paths.isEmpty()) {
      return event;
    }
    try {
      JsonPart whole = new JsonPart(JsonToken.START_OBJECT, event);
      Members members = whole.members();
      if (!mayHaveEnvelope || members.get("op").isEmpty()) {
        return cut(whole).text();
      }
      StringJoiner kept = new StringJoiner(",", "{", "}");
      for (int i = 0; i < members.names().size(); i++) {
        String name = members.names().get(i);
        JsonPart value = members.values().get(i);
        if (name.equals("data")) {
          kept.add("\"data\":" + (value.isObject() ? cut(value).text() : Json.write(WITHHELD)));
        } else if (ENVELOPE.contains(name)) {
          kept.add(Json.write(name) + ":" + spell(value));
        } else if (!covers(name)) {
          kept.add(Json.write(name) + ":" + spell(cut(value, name + ".")));
        }
      }
      return kept.toString();
    } catch (IOException notJson) {
      return WITHHELD;
    }
  }

  /** A misspelled name would let the field through unnoticed. */
  List<String> notes() {
    return unmet.isEmpty()
        ? List.of()
        : List.of("No field matches these names under 'exclude': " + Messages.list(unmet) + ".");
  }

  /** A path goes through an array to each of its items. */
  private JsonPart cut(JsonPart part, String parent) throws IOException {
    if (!part.token().isStructStart()) {
      return part;
    }
    Members members = part.members();
    boolean feature =
        parent.isEmpty()
            && members
                .get("type")
                .filter(type -> type.text().equalsIgnoreCase("Feature"))
                .isPresent();
    StringJoiner kept =
        part.isObject() ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
    for (int i = 0; i < members.names().size(); i++) {
      String name = members.names().get(i);
      JsonPart value = members.values().get(i);
      if (!part.isObject()) {
        kept.add(spell(cut(value, parent)));
      } else if (!covers(parent + name)) {
        String inner = feature && name.equals("properties") ? "" : parent + name + ".";
        kept.add(Json.write(name) + ":" + spell(leadsInto(inner) ? cut(value, inner) : value));
      }
    }
    return new JsonPart(part.token(), kept.toString());
  }

  private boolean leadsInto(String parent) {
    String start = FieldNames.essence(parent);
    return paths.stream().anyMatch(path -> FieldNames.essence(path).startsWith(start));
  }

  private static String spell(JsonPart part) {
    if (part.token() != JsonToken.VALUE_STRING) {
      return part.text();
    }
    // Left as it is, UTF-8 would turn half a character into a question mark.
    return part.hasBrokenCharacter()
        ? HALF_A_CHARACTER
            .matcher(Json.write(part.text()))
            .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)))
        : Json.write(part.text());
  }
}
