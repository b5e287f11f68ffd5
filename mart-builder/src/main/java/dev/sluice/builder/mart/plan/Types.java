package dev.sluice.builder.mart.plan;

/** What holds for the values of a type, named as by Postgres's {@code format_type}. */
public final class Types {
  private static final String SMALL_AND_PLAIN =
      "smallint|integer|bigint|date|uuid|numeric\\(.*\\)|time(\\(\\d\\))? without time zone|timestamp(\\(\\d\\))? with(out)? time zone";
  private static final String PLAIN =
      SMALL_AND_PLAIN + "|boolean|text|character varying(\\(\\d+\\))?|bytea";

  private static final String GEOMETRY = "(.*\\.)?geometry(\\(.*\\))?";

  private Types() {}

  /** Tells whether equal values always print alike, as 1.0 and 1.00, or 0 and -0, do not. */
  static boolean printsAlike(String type) {
    return type.matches("(" + PLAIN + ")(\\[])?|" + GEOMETRY);
  }

  static boolean isExactNumber(String type) {
    return type.matches("smallint|integer|bigint|numeric(\\(.*\\))?");
  }

  static boolean isIndexable(String type) {
    return type.matches(SMALL_AND_PLAIN + "|numeric|text|real|double precision");
  }

  public static boolean isHashable(String type) {
    return type.matches(
        "(" + PLAIN + ")(\\[])?|numeric|real|double precision|interval|jsonb|" + GEOMETRY);
  }
}
