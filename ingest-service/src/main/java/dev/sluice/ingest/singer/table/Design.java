package dev.sluice.ingest.singer.table;

import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Discovery;
import java.util.List;

/**
 * A stream's table under its present schema.
 *
 * @param slots the columns that records now fill; the relation also has those of earlier schemas
 * @param key the names of the key's columns
 */
public record Design(
    Message.Schema schema, Relation relation, List<Relation.Slot> slots, List<String> key) {
  public Discovery discovery(String source) {
    return new Discovery(
        source,
        schema.stream(),
        relation.name(),
        slots.stream()
            .map(
                slot ->
                    new Discovery.Field(
                        slot.name(), ColumnType.of(slot.kind()), isTracked(slot.name())))
            .toList(),
        key);
  }

  /** Bookkeeping opens no version, but a deletion does. */
  private boolean isTracked(String column) {
    return !column.startsWith(Stamp.PREFIX)
        || column.equals(Stamp.DELETED_AT.column())
        || key.contains(column);
  }
}
