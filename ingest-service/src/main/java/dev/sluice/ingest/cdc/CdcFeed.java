package dev.sluice.ingest.cdc;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Dataset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A {@code cdc} source as one stream, so that a transaction commits whole across its tables. */
public final class CdcFeed implements Feed {
  private static final long WAIT_FOR_TABLES_MILLIS = 1000;

  private final String name;
  private final Supplier<SourceDatabase> databases;
  private final ZoneId zone;
  private final Declarer declarer;
  private final Consumer<String> say;
  private final Mirror.Memory memory = new Mirror.Memory();

  /** Takes a way to connect to the source, each time anew. */
  public CdcFeed(
      String name,
      Supplier<SourceDatabase> databases,
      ZoneId zone,
      Declarer declarer,
      Consumer<String> say) {
    this.name = name;
    this.databases = databases;
    this.zone = zone;
    this.declarer = declarer;
    this.say = note -> say.accept("Source " + name + ": " + note);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public BooleanSupplier present(Session session) {
    return connected(
        source -> {
          if (source.tables().isEmpty()) {
            say.accept("it has no tables");
            return () -> true;
          }
          long mark = source.mark();
          Streams streams = new Streams(session);
          return () ->
              Position.parse(streams.position(name))
                  .filter(position -> position.checked() >= mark)
                  .isPresent();
        });
  }

  @Override
  public void read(Courier courier, BooleanSupplier stop) {
    connected(
        source -> {
          if (source.tables().isEmpty()) {
            Pause.millis(WAIT_FOR_TABLES_MILLIS);
          } else {
            mirror(source, courier, stop);
          }
          return true;
        });
  }

  private void mirror(SourceDatabase source, Courier courier, BooleanSupplier stop) {
    source.capture();
    List<SourceTable> tables = source.tables();
    List<Dataset> datasets =
        declarer.declare(tables.stream().map(table -> table.discovery(name)).toList());
    try (Outlet outlet = Outlet.open(courier, name, datasets, zone)) {
      List<MirroredTable> mirrored = new ArrayList<>();
      for (int i = 0; i < tables.size(); i++) {
        Dataset dataset = datasets.get(i);
        Optional<PriorValues> prior =
            memory.moving.contains(dataset.name())
                ? Optional.of(new PriorValues(courier.session(), dataset))
                : Optional.empty();
        mirrored.add(new MirroredTable(tables.get(i), dataset, outlet, prior));
      }
      try (Mirror mirror = new Mirror(source, outlet, mirrored, memory, say)) {
        mirror.follow(stop);
      }
    }
  }

  private <T> T connected(Function<SourceDatabase, T> work) {
    try (SourceDatabase source = databases.get()) {
      return work.apply(source);
    } catch (PostgresException e) {
      String message = "Cannot follow the source " + name + ": " + e.getMessage();
      throw e.disconnected()
          ? new UnreachableException(message, e)
          : new RefusedException(message, e);
    }
  }
}
