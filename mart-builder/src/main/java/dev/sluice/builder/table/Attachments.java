package dev.sluice.builder.table;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What Postgres drops without a word along with a view or a column: grants, comments, indexes and
 * the like, saved as the statements that make them again.
 */
final class Attachments {
  private static final String UNDEFINED_COLUMN = "42703";

  /** Takes a relation, whether all of it goes, and otherwise the names of the columns that do. */
  private static final String SAVE =
      """
      WITH target AS (
        SELECT c.*, c.oid::regclass AS name, ?::boolean AS whole FROM pg_class c WHERE c.oid = ?::regclass),
      columns AS (
        SELECT a.*, name FROM pg_attribute a JOIN target t ON attrelid = t.oid
        WHERE attnum > 0 AND NOT attisdropped AND (whole OR attname = ANY (?::text[]))),
      attached AS (
        SELECT DISTINCT classid, objid FROM pg_depend JOIN target t ON refobjid = t.oid
        WHERE refclassid = 'pg_class'::regclass AND deptype = 'a'
          AND (whole OR refobjsubid IN (SELECT attnum FROM columns))),
      objects (step, classid, objid, sql) AS (
        SELECT 3, classid, objid, pg_get_indexdef(objid) FROM attached JOIN pg_index ON indexrelid = objid
        WHERE classid = 'pg_class'::regclass
        UNION ALL
        SELECT 3, classid, objid,
               format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(objid))
        FROM attached JOIN pg_constraint c ON c.oid = objid
        WHERE classid = 'pg_constraint'::regclass AND contype <> 'n'
        UNION ALL
        SELECT 3, classid, objid, pg_get_statisticsobjdef(objid) FROM attached
        WHERE classid = 'pg_statistic_ext'::regclass
        UNION ALL
        SELECT 3, classid, objid, pg_get_triggerdef(objid) FROM attached WHERE classid = 'pg_trigger'::regclass
        UNION ALL
        SELECT 3, classid, objid, pg_get_ruledef(objid) FROM attached WHERE classid = 'pg_rewrite'::regclass
        UNION ALL
        SELECT 1, 'pg_class'::regclass, oid, format('ALTER TABLE %s OWNER TO %s', name, relowner::regrole)
        FROM target WHERE whole),
      grants AS (
        SELECT name, '' AS columns, acl.* FROM target, aclexplode(relacl) acl WHERE whole AND grantee <> relowner
        UNION ALL
        SELECT name, format('(%I)', attname), acl.* FROM columns, aclexplode(attacl) acl)
      SELECT step, pg_describe_object(classid, objid, 0), sql FROM objects
      UNION ALL
      SELECT 4, NULL, format('COMMENT ON %s %s IS %L',
               replace(replace(type, 'table constraint', 'constraint'), 'statistics object', 'statistics'),
               identity, description)
      FROM objects JOIN pg_description ON (classoid, objoid, objsubid) = (classid, objid, 0),
           pg_identify_object(classid, objid, 0)
      UNION ALL
      SELECT 2, NULL, format('GRANT %s %s ON %s TO %s %s', privilege_type, columns, name,
               CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
               CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
      FROM grants
      UNION ALL
      SELECT 2, NULL, format('COMMENT ON COLUMN %s.%I IS %L', name, attname, description)
      FROM columns JOIN pg_description ON (classoid, objoid, objsubid) = ('pg_class'::regclass, attrelid, attnum)
      UNION ALL
      SELECT 2, NULL, format('ALTER TABLE %s ALTER %I SET NOT NULL', name, attname) FROM columns WHERE attnotnull
      UNION ALL
      SELECT 2, NULL, format('ALTER TABLE %s ALTER %I SET DEFAULT %s', name, attname, pg_get_expr(adbin, adrelid))
      FROM columns JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
      ORDER BY 1, 3""";

  private static final Set<String> UNDEFINED = Set.of(UNDEFINED_COLUMN, "42P01", "42704");

  private final Session session;
  private final String relation;
  private final boolean whole;
  private final List<Saved> saved;

  /** A statement, and the object that it makes, unless it just sets a property. */
  private record Saved(Optional<String> object, String sql) {}

  private Attachments(Session session, String relation, boolean whole, List<String> columns) {
    this.session = session;
    this.relation = relation;
    this.whole = whole;
    this.saved =
        session.query(
            SAVE,
            row -> new Saved(Optional.ofNullable(row.getString(2)), row.getString(3)),
            whole,
            relation,
            columns.toArray(String[]::new));
  }

  static Attachments ofView(Session session, String view) {
    return new Attachments(session, view, true, List.of());
  }

  static Attachments ofColumns(Session session, String table, List<String> columns) {
    return new Attachments(session, table, false, columns);
  }

  /** Makes everything again, but for what needs a column that is gone, and names those objects. */
  List<String> restore() {
    if (whole) {
      revokeDefaultGrants();
    }
    List<String> lost = new ArrayList<>();
    for (Saved each : saved) {
      try {
        session.atomically(() -> session.execute(each.sql()));
      } catch (PostgresException e) {
        boolean gone =
            each.object().isPresent()
                ? e.state().equals(UNDEFINED_COLUMN)
                : UNDEFINED.contains(e.state());
        if (!gone) {
          throw SchemaChange.refusal(
              "carry over " + each.object().orElse("the settings of " + relation), e);
        }
        each.object().ifPresent(lost::add);
      }
    }
    return lost;
  }

  /**
   * {@code ALTER DEFAULT PRIVILEGES} would open the new view to roles that the old one kept out.
   */
  private void revokeDefaultGrants() {
    session
        .query(
            """
            SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', oid::regclass,
                     CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
            FROM pg_class, aclexplode(relacl) WHERE oid = ?::regclass AND grantee <> relowner""",
            row -> row.getString(1), relation)
        .forEach(session::execute);
  }
}
