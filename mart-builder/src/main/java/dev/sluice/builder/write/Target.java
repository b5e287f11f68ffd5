package dev.sluice.builder.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.history.Cells;
import dev.sluice.builder.history.Change;
import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.plan.Plan;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables of a batch's dataset, and how its rows are spelled for them. */
final class Target {
  final Session session;
  final Definition definition;
  final Deltas deltas;

  /** The fields that the batch's rows have. */
  final List<Definition.Field> fields;

  private final Map<Long, String> deliveryNames = new HashMap<>();
  private final ByteWriter lastStamp = new ByteWriter();
  private long lastFrom = Micros.NEVER;
  private long lastDelivery;
  private boolean namesRead;

  Target(Session session, Plan plan, Definition definition, Deltas deltas) {
    this.deltas = deltas;
    this.session = session;
    this.definition = definition;
    fields = definition.fields().subList(0, plan.definition().fields().size());
    plan.action()
        .subject()
        .ifPresent(delivery -> deliveryNames.put(delivery.id(), delivery.name()));
  }

  String current() {
    return session.names().table(definition.dataset());
  }

  String closed() {
    return session.names().closed(definition.dataset());
  }

  /** Returns the columns that {@link #appendVersion} fills. */
  String columns() {
    return Names.list(fields) + ", _valid_from, _delivery";
  }

  String deliveryName(long id) {
    if (!deliveryNames.containsKey(id) && !namesRead) {
      deliveryNames.putAll(new Deliveries(session).names(definition.dataset()));
      namesRead = true;
    }
    // A streamed row bears the number of its batch, which the ledger does not keep.
    return requireNonNull(deliveryNames.getOrDefault(id, deliveryNames.get(Delivery.STREAM)));
  }

  /** Appends a version's row, start and delivery, without a line end. */
  ByteWriter appendVersion(Change change, ByteWriter line) {
    if (change.from() != lastFrom || change.delivery() != lastDelivery) {
      lastFrom = change.from();
      lastDelivery = change.delivery();
      lastStamp.truncate(0);
      Timestamps.appendUtc(lastFrom, lastStamp.put('\t'));
      lastStamp.put('\t').put(CopyText.cell(deliveryName(lastDelivery)));
    }
    line.put(change.row());
    // A row from before a column was added is shorter.
    for (int id = definition.revision() == 1 ? fields.size() : Cells.count(change.row());
        id < fields.size();
        id++) {
      line.put('\t').put(CopyText.NULL);
    }
    return line.put(lastStamp.array(), 0, lastStamp.size());
  }
}
