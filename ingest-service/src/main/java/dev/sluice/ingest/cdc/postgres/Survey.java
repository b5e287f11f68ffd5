package dev.sluice.ingest.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.SourceTable.Trait;
import dev.sluice.schemas.project.Discovery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Describes a source's tables from its catalog. */
final class Survey {
  /** From this version on, a stored generated column can be published. */
  static final int GENERATED_SINCE = 180_000;

  /** A column that is added with no default is NULL in every row. A longer varchar changes none. */
  private static final String COLUMNS =
      """
      SELECT attrelid, attname, atttypid, atttypmod, attgenerated,
        concat_ws(' ', attnum, attname, CASE WHEN atttypid NOT IN ('text'::regtype, 'varchar'::regtype)
                                             THEN format_type(atttypid, atttypmod) END),
        NOT (atthasdef OR atthasmissing OR attnotnull OR typdefault IS NOT NULL)
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";

  /** A partition that was made in the transaction that attached it began empty. */
  private static final String PARTITIONS =
      """
      SELECT root, concat_ws(' ', c.oid, relfilenode), t.xmin = i.xmin, relreplident IN ('d', 'f'),
        pg_stat_get_tuples_updated(c.oid) + pg_stat_get_tuples_deleted(c.oid)
      FROM unnest(?::oid[]) root, pg_partition_tree(root) JOIN pg_class c ON c.oid = relid
        JOIN pg_type t ON t.oid = reltype JOIN pg_inherits i ON inhrelid = c.oid
      WHERE isleaf AND level > 0 ORDER BY c.oid""";

  private static final String LABELS =
      """
      SELECT DISTINCT attrelid, enumlabel, e.oid FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        JOIN pg_enum e ON enumtypid IN (t.oid, typelem, typbasetype)
      WHERE attrelid = ANY (?::oid[]) AND NOT attisdropped ORDER BY e.oid""";

  private static final String COUNTS =
      "SELECT id, pg_stat_get_tuples_updated(id) + pg_stat_get_tuples_deleted(id) FROM unnest(?::oid[]) id";

  private record Attribute(String name, long type, int modifier, String generated, Trait trait) {}

  private record Partition(Trait trait, boolean identified, long rewrites) {}

  private final Session session;
  private final Types types;
  private final boolean publishesGenerated;

  Survey(Session session, int version) {
    this.session = session;
    this.types = new Types(session);
    this.publishesGenerated = version >= GENERATED_SINCE;
  }

  /** Takes, for each table that is published, what tells one time in a publication from another. */
  List<SourceTable> describe(List<Relation> relations, Map<Long, Publications.Member> members) {
    Map<Long, List<Attribute>> columns = columns(relations);
    Map<Long, List<Trait>> labels =
        byTable(LABELS, relations, row -> new Trait(row.getString(2), true));
    Map<Long, List<Long>> rewrites = byTable(COUNTS, relations, row -> row.getLong(2));
    Map<Long, List<Partition>> partitions =
        byTable(
            PARTITIONS,
            relations,
            row ->
                new Partition(
                    new Trait(row.getString(2), row.getBoolean(3)),
                    row.getBoolean(4),
                    row.getLong(5)));
    List<SourceTable> tables = new ArrayList<>();
    for (Relation relation : relations) {
      long oid = relation.oid();
      List<Attribute> all = columns.getOrDefault(oid, List.of());
      List<Partition> leaves = partitions.getOrDefault(oid, List.of());
      List<Discovery.Field> fields = fields(all);
      List<String> names = fields.stream().map(Discovery.Field::name).toList();
      List<String> key = names.containsAll(relation.key()) ? relation.key() : List.of();
      List<String> identity = identity(relation, key, names, names.size() < all.size(), leaves);
      long unlogged =
          requireNonNull(rewrites.get(oid)).get(0)
              + leaves.stream().mapToLong(Partition::rewrites).sum();
      tables.add(
          new SourceTable(
              relation.schema(),
              relation.name(),
              fields,
              key,
              identity,
              identity.isEmpty() ? unlogged : 0,
              List.of(
                  List.of(new Trait(oid + " " + members.get(oid), false)),
                  all.stream().map(Attribute::trait).toList(),
                  leaves.stream().map(Partition::trait).toList(),
                  labels.getOrDefault(oid, List.of())),
              remarks(relation, all, identity)));
    }
    return tables;
  }

  List<Discovery.Field> fields(Relation relation) {
    return fields(columns(List.of(relation)).getOrDefault(relation.oid(), List.of()));
  }

  /**
   * Postgres refuses to update a published table whose rows it cannot name. So a table has an
   * identity here only if that is certain, also for the partitions that it may yet get.
   */
  private List<String> identity(
      Relation relation,
      List<String> key,
      List<String> all,
      boolean hasUnpublished,
      List<Partition> leaves) {
    if (relation.identity().equals("n")
        || (relation.identity().equals("f") && hasUnpublished && publishesGenerated)) {
      return List.of();
    }
    if (relation.partitioned()) {
      return !relation.identity().equals("i") && leaves.stream().allMatch(Partition::identified)
          ? key
          : List.of();
    }
    return relation.identity().equals("f") ? all : key;
  }

  private List<String> remarks(Relation relation, List<Attribute> columns, List<String> identity) {
    List<String> remarks = new ArrayList<>();
    columns.stream()
        .filter(column -> !isPublished(column))
        .forEach(
            column ->
                remarks.add(
                    "the generated column " + column.name + " is not in the log, and is left out"));
    if (identity.isEmpty()) {
      remarks.add(
          "the log holds only its inserts, so it is read anew once an update or delete has been counted. "
              + (relation.partitioned() || relation.identity().equals("f")
                  ? "A primary key as its replica identity would mend that"
                  : "To follow those too, run at the source: ALTER TABLE "
                      + relation.sql()
                      + " REPLICA IDENTITY FULL;"));
    }
    return remarks;
  }

  private List<Discovery.Field> fields(List<Attribute> columns) {
    return columns.stream()
        .filter(this::isPublished)
        .map(column -> new Discovery.Field(column.name, types.of(column.type, column.modifier)))
        .toList();
  }

  private boolean isPublished(Attribute column) {
    return column.generated.isEmpty() || (column.generated.equals("s") && publishesGenerated);
  }

  private Map<Long, List<Attribute>> columns(List<Relation> relations) {
    return byTable(
        COLUMNS,
        relations,
        row ->
            new Attribute(
                row.getString(2),
                row.getLong(3),
                row.getInt(4),
                row.getString(5),
                new Trait(row.getString(6), row.getBoolean(7))));
  }

  /** Runs a query that takes the tables' ids, and has one of them in its first column. */
  private <T> Map<Long, List<T>> byTable(
      String sql, List<Relation> relations, Session.RowMapper<T> mapper) {
    return session
        .query(
            sql,
            row -> Map.entry(row.getLong(1), mapper.map(row)),
            (Object) relations.stream().mapToLong(Relation::oid).toArray())
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}
