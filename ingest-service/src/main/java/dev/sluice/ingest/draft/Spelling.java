package dev.sluice.ingest.draft;

import dev.sluice.schemas.codec.Json;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Names as Postgres likes them, and values as YAML takes them. */
final class Spelling {
  private static final int MAX_NAME_CHARS = 48;

  /** At three bytes each, these leave room for a number within the 63 bytes of a name. */
  private static final int MAX_WIDE_NAME_CHARS = 19;

  private Spelling() {}

  /** Returns a name in lower-case ASCII that is not yet taken, and takes it. */
  private static String name(String text, String otherwise, Set<String> taken) {
    String words =
        Normalizer.normalize(
                text.replaceAll("(\\p{Ll})(\\p{Lu})", "$1_$2").toLowerCase(Locale.ROOT),
                Normalizer.Form.NFKD)
            .replace("ø", "o")
            .replace("æ", "ae")
            .replace("ß", "ss")
            .replaceAll("\\p{M}", "")
            .replaceAll("[^a-z0-9]+", "_");
    String stem = StringUtils.strip(StringUtils.left(words, MAX_NAME_CHARS), "_");
    return unique(stem.isEmpty() ? otherwise : stem, taken);
  }

  /** The same, but a name in another script keeps its letters, which SQL takes without quotes. */
  static String column(String text, String otherwise, Set<String> taken) {
    String letters = text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{M}\\d]+", "_");
    return text.matches("(?s).*[\\p{L}&&\\P{IsLatin}]{2}.*")
        ? unique(StringUtils.strip(StringUtils.left(letters, MAX_WIDE_NAME_CHARS), "_"), taken)
        : name(text, otherwise, taken);
  }

  private static String unique(String stem, Set<String> taken) {
    String name = stem;
    for (int number = 2; !taken.add(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }

  /** Returns a name that no rule for projects and datasets forbids. */
  static String table(String text, String otherwise, Set<String> taken) {
    String harmless =
        name(text, otherwise, new HashSet<>())
            .replaceFirst("^pg_", "pg")
            .replaceFirst("_(meta|history|as_of|snapshot|pkey|schema)$", "$1")
            .replaceFirst("^\\d", otherwise + "_$0");
    return name(harmless, otherwise, taken);
  }

  static String yaml(String value) {
    return value.matches("[\\p{L}\\d_./][\\p{L}\\d_./-]*")
        ? value
        : Json.write(value.replace("${", "$${"));
  }
}
