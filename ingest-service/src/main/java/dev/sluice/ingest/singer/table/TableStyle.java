package dev.sluice.ingest.singer.table;

import java.util.List;

/**
 * How streams become tables.
 *
 * @param stamps those that every table has; a version or a deletion adds its own when it comes
 * @param flattenDepth how many levels of objects become columns, joined by the separator
 * @param base16 whether text that is marked as hexadecimal becomes {@code bytea}
 */
public record TableStyle(
    Flavor flavor, List<Stamp> stamps, int flattenDepth, String separator, boolean base16) {
  public static final TableStyle SLUICE = new TableStyle(Flavor.SLUICE, List.of(), 0, "__", false);
}
