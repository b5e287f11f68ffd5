package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gives out names that differ from each other and fit a number of bytes. */
public final class UniqueNames {
  private final int maxBytes;
  private final Set<String> taken;

  public UniqueNames(int maxBytes, Collection<String> taken) {
    this.maxBytes = maxBytes;
    this.taken = new HashSet<>(taken);
  }

  /** Returns the wanted name, cut to fit, or else that name ending in {@code __1}, and so on. */
  public String take(String wanted) {
    return take(wanted, List.of());
  }

  /** The same, for a name that must be free with each of some suffixes too. */
  public String take(String wanted, List<String> suffixes) {
    int room = maxBytes - suffixes.stream().mapToInt(String::length).max().orElse(0);
    for (int rivals = 0; ; rivals++) {
      String ending = rivals == 0 ? "" : "__" + rivals;
      String name = cut(wanted, room - ending.length()) + ending;
      List<String> all =
          Stream.concat(Stream.of(""), suffixes.stream()).map(suffix -> name + suffix).toList();
      if (all.stream().noneMatch(taken::contains)) {
        taken.addAll(all);
        return name;
      }
    }
  }

  private static String cut(String name, int bytes) {
    if (name.length() <= bytes / 3) {
      return name;
    }
    CharBuffer chars = CharBuffer.wrap(name);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(chars, ByteBuffer.allocate(bytes), true);
    return name.substring(0, chars.position());
  }
}
