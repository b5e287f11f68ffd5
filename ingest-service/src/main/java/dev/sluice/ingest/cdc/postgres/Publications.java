package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A source's two publications. Tables whose rows Postgres cannot name go in the second, which
 * publishes no updates or deletes: those would otherwise fail for the source's own users.
 */
final class Publications {
  private static final String INSUFFICIENT_PRIVILEGE = "42501";

  /** A table's place in a publication. The id is new each time that the table is added. */
  record Member(long id, String publication, String table) {
    @Override
    public String toString() {
      return Long.toString(id);
    }
  }

  private final Session session;
  private final String source;
  private final String changes;
  private final String inserts;
  private final boolean withGenerated;

  Publications(Session session, String source, String name, int version) {
    this.session = session;
    this.source = source;
    this.changes = name;
    this.inserts = name + "_inserts";
    this.withGenerated = version >= Survey.GENERATED_SINCE;
  }

  List<String> names() {
    return List.of(changes, inserts);
  }

  List<String> existing() {
    return names().stream()
        .filter(
            name ->
                session.holds("SELECT EXISTS (SELECT FROM pg_publication WHERE pubname = ?)", name))
        .toList();
  }

  /** Returns the members by their tables' ids. */
  Map<Long, Member> members() {
    Map<Long, Member> members = new HashMap<>();
    session
        .query(
            "SELECT prrelid, r.oid, pubname, prrelid::regclass FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid WHERE pubname IN (?, ?) ORDER BY pubname DESC",
            row ->
                Map.entry(
                    row.getLong(1), new Member(row.getLong(2), row.getString(3), row.getString(4))),
            changes,
            inserts)
        .forEach(member -> members.put(member.getKey(), member.getValue()));
    return members;
  }

  /** Makes the publications hold just these tables, each with whether its rows can be named. */
  void publish(Map<Relation, Boolean> tables) {
    List<String> statements = new ArrayList<>();
    List<String> existing = existing();
    String generated = "publish_generated_columns = stored";
    for (String name : names()) {
      if (!existing.contains(name)) {
        statements.add(
            "CREATE PUBLICATION %s WITH (publish_via_partition_root = true%s%s)"
                .formatted(
                    name,
                    withGenerated ? ", " + generated : "",
                    name.equals(inserts) ? ", publish = 'insert, truncate'" : ""));
      } else if (withGenerated
          && session.holds("SELECT pubgencols = 'n' FROM pg_publication WHERE pubname = ?", name)) {
        statements.add("ALTER PUBLICATION %s SET (%s)".formatted(name, generated));
      }
    }
    Map<Long, Member> members = members();
    tables.forEach(
        (table, identified) -> {
          String wanted = identified ? changes : inserts;
          Member member = members.remove(table.oid());
          if (member == null || !member.publication.equals(wanted)) {
            Stream.ofNullable(member).map(Publications::removal).forEach(statements::add);
            statements.add("ALTER PUBLICATION %s ADD TABLE %s".formatted(wanted, table.only()));
          }
        });
    members.values().stream().map(Publications::removal).forEach(statements::add);
    run(statements);
  }

  List<String> drop() {
    List<String> existing = existing();
    run(existing.stream().map(name -> "DROP PUBLICATION " + name).toList());
    return existing;
  }

  private static String removal(Member member) {
    return "ALTER PUBLICATION %s DROP TABLE ONLY %s".formatted(member.publication, member.table);
  }

  /** Each commits by itself, so that no table stays locked while another is waited for. */
  private void run(List<String> statements) {
    for (int done = 0; done < statements.size(); done++) {
      try {
        session.execute(statements.get(done));
      } catch (PostgresException e) {
        if (!e.state().equals(INSUFFICIENT_PRIVILEGE)) {
          throw e;
        }
        throw new ConfigurationException(
            "Cannot publish the tables of the source %s: %s. Connect as their owner, with the right to CREATE in the database, or have a superuser run there:\n  %s;"
                .formatted(
                    source,
                    e.getMessage(),
                    String.join(";\n  ", statements.subList(done, statements.size()))),
            e);
      }
    }
  }
}
