package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a source has to allow. All that lacks is reported at once, as statements to run. */
final class Prerequisites {
  /** Before this version, {@code pgoutput} passes on no marks. */
  private static final int OLDEST_VERSION = 140_000;

  /** Amazon RDS grants replication through a role. */
  private static final String MAY_REPLICATE =
      """
      SELECT EXISTS (SELECT FROM pg_roles WHERE (rolname = current_user AND (rolsuper OR rolreplication))
                                             OR (rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER')))""";

  private Prerequisites() {}

  static void check(Session session, String source, int version, List<Relation> tables) {
    if (version < OLDEST_VERSION || session.holds("SELECT pg_is_in_recovery()")) {
      throw new ConfigurationException(
          "Cannot follow the source "
              + source
              + ": point 'cdc' at a primary server of Postgres 14 or later");
    }
    Object ids = tables.stream().mapToLong(Relation::oid).toArray();
session.first(
        "SELECT id::regclass, root FROM unnest(?::oid[]) id, pg_partition_ancestors(id) root WHERE root <> id AND root = ANY (?::oid[])",
        row -> "Cannot follow both %s and its partition %s in the source %s, since the log names only one of them. Leave one out".formatted(row.getString(2), row.getString(1), source),
        ids, ids).ifPresent(message -> { throw new ConfigurationException(message); });
String user =
        session.first("SELECT quote_ident(current_user)", row -> row.getString(1)).orElseThrow();
    Set<String> mends = new LinkedHashSet<>();
    if (!session.holds("SELECT current_setting('wal_level') = 'logical'")) {
      mends.add("ALTER SYSTEM SET wal_level = logical; -- and then restart the server");
    }
    if (!session.holds(MAY_REPLICATE)) {
      mends.add("ALTER ROLE " + user + " REPLICATION;");
    }
    for (Relation table : tables) {
      if (!table.readable()) {
        mends.add("GRANT USAGE ON SCHEMA %s TO %s;".formatted(Names.quote(table.schema()), user));
        mends.add("GRANT SELECT ON %s TO %s;".formatted(table.sql(), user));
      }
    }
    if (session.holds(
        "SELECT bool_or(row_security_active(id)) FROM unnest(?::oid[]) id",
        ids)) {
      mends.add("ALTER ROLE " + user + " BYPASSRLS;");
    }
    if (!mends.isEmpty()) {
      throw new ConfigurationException(
          "Cannot follow the source %s, which lacks a setting or a right. Have a superuser run there:\n  %s"
              .formatted(source, String.join("\n  ", mends)));
    }
  }
}
