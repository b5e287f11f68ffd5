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

  private Spelling() {}

  /** Returns a name in lower-case ASCII that is not yet taken, and takes it. */
  static String name(String text, String otherwise, Set<String> taken) {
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
    stem = stem.isEmpty() ? otherwise : stem;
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
