package dev.sluice.builder.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.Locale;
import java.util.UUID;

/**
 * Tells Sluice's tables from users'. Each carries a constraint that always holds, named after the
 * table and its purpose. Unlike an OID it survives a dump, and it does not fit a copy or a table
 * that was renamed.
 */
public enum Ownership {
  DATASET,
  MART;

  /** How the name of every such constraint starts. */
  public static final String PREFIX = "made_by_sluice_";

  /** Who made the object that has a name. */
  public enum Maker {
    NOBODY,
    SLUICE,
    USER
  }

  /** Returns the name of the constraint on the tables of a dataset or mart. */
  public String mark(String name) {
    return PREFIX
        + UUID.nameUUIDFromBytes((name() + " " + name).getBytes(UTF_8)).toString().substring(0, 8);
  }

  /** Returns the constraint as a clause of {@code CREATE TABLE}. */
  public String constraint(String name) {
    return "CONSTRAINT " + mark(name) + " CHECK (true)";
  }

  public Maker maker(Session session, String table, String name) {
    return maker(
        session,
        "SELECT EXISTS (SELECT FROM pg_constraint WHERE conrelid = t AND conname = ?) FROM to_regclass(?) t WHERE t IS NOT NULL",
        mark(name),
        table);
  }

  /** Runs a query that yields no row for a missing object, and else whether Sluice made it. */
  static Maker maker(Session session, String sql, Object... parameters) {
    return session
        .first(sql, row -> row.getBoolean(1) ? Maker.SLUICE : Maker.USER, parameters)
        .orElse(Maker.NOBODY);
  }

  public ConfigurationException taken(String object, String name) {
    String kind = name().toLowerCase(Locale.ROOT);
    return new ConfigurationException(
        "Cannot use %s for the %s %s: it exists, and Sluice did not make it for that. Rename or drop it, or give the %s another name"
            .formatted(object.replace("\"", ""), kind, name, kind));
  }
}
