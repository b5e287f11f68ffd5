package dev.sluice.ingest.singer.table;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Discovery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The ledger's record of where each stream of a source has been put. */
public final class StreamTables {
  private static final List<String> DERIVED = List.of("_history", "_as_of", "_snapshot", "_pkey");

  private final Session session;
  private final String source;
  private final String table;
  private final Map<String, Relation> relations = new HashMap<>();
  private final Map<String, String> datasets = new HashMap<>();
  private final UniqueNames names;

  public StreamTables(Session session, String source) {
    this.session = session;
    this.source = source;
    this.table = session.names().meta("singer_streams");
    session.query(
        "SELECT stream, dataset, relation FROM " + table + " WHERE source = ?",
        row -> {
          datasets.put(row.getString(1), row.getString(2));
          relations.put(row.getString(1), Json.read(row.getString(3), Relation.class));
          return true;
        },
        source);
    names =
        new UniqueNames(
            63,
            relations.values().stream()
                .flatMap(
                    relation ->
                        Stream.concat(
                            relation.names(),
                            DERIVED.stream().map(suffix -> relation.name() + suffix)))
                .toList());
  }

  public Optional<Relation> find(String stream) {
    return Optional.ofNullable(relations.get(stream));
  }

  /** Returns what a stream's table was last made from. */
  public Optional<Discovery> discovery(String stream) {
    return Optional.ofNullable(datasets.get(stream))
        .map(dataset -> new Discoveries(session).all().get(dataset));
  }

  /** Names a new stream's table. A project has rules of its own for that. */
  public Relation create(String stream, Flavor flavor) {
    return Relation.empty(
        flavor == Flavor.SLUICE ? stream : names.take(flavor.table(stream), DERIVED));
  }

  public UniqueNames names() {
    return names;
  }

  /** Stores the relation of a stream that has a table. */
  public void update(String stream, Relation relation) {
    Optional.ofNullable(datasets.get(stream)).ifPresent(dataset -> save(stream, dataset, relation));
  }

  public void save(String stream, String dataset, Relation relation) {
    datasets.put(stream, dataset);
    relations.put(stream, relation);
    session.update(
        "INSERT INTO "
            + table
            + " VALUES (?, ?, ?, ?::jsonb) ON CONFLICT (source, stream) DO UPDATE SET dataset = excluded.dataset, relation = excluded.relation",
        source,
        stream,
        dataset,
        Json.write(relation));
  }
}
