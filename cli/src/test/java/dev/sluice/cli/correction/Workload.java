package dev.sluice.cli.correction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.Model.Loaded;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A seeded series of operations on one dataset, and the model that follows them. */
public final class Workload {
  final Model model;
  private final TestProject strict;
  private final TestProject lenient;
  private final String dataset;
  private final Random random;
  private final RandomFiles files;
  private final List<SupplierFile> withdrawn = new ArrayList<>();

  /** A file has about as many rows as there are keys. */
  public record Size(int keys, int labelChars) {}

  Workload(TestProject strict, TestProject lenient, Shape shape, Size size, long seed) {
    this.strict = strict;
    this.lenient = lenient;
    dataset = shape.dataset();
    model = new Model(shape);
    random = new Random(seed);
    files = new RandomFiles(shape, size, random);
  }

  /** Returns any operation that is possible now. */
  public Operation next() {
    int choice = model.deliveries.isEmpty() ? 0 : random.nextInt(20);
    if (choice < 9) {
      return deliver();
    }
    if (choice < 11) {
      return replace();
    }
    if (choice < 12 && !withdrawn.isEmpty()) {
      return deliver(withdrawn.remove(random.nextInt(withdrawn.size())), false);
    }
    return choice < 15 ? undo() : choice < 17 ? replay() : recover();
  }

  /** Delivers a new file for any period, or for none. */
  public Operation deliver() {
    return deliver(files.next(), false);
  }

  public Operation replace() {
    SupplierFile old = any().file();
    return deliver(files.next(old.name(), old.period()), true);
  }

  public Operation undo() {
    Loaded delivery = any();
    return new Operation(
        strict, List.of("undo", dataset, reference(delivery)), () -> withdraw(delivery));
  }

  public Operation replay() {
    Loaded delivery = any();
    Loaded mended = new Loaded(delivery.file(), delivery.id(), delivery.time(), true);
    return new Operation(
        lenient,
        List.of("replay", dataset, reference(delivery)),
        () -> model.deliveries.set(model.deliveries.indexOf(delivery), mended));
  }

  public Operation recover() {
    return new Operation(strict, List.of("recover", dataset), () -> {});
  }

  public int loadedDeliveries() {
    return model.deliveries.size();
  }

  private Operation deliver(SupplierFile file, boolean swap) {
    List<String> arguments = new ArrayList<>(List.of("deliver", dataset));
    arguments.add(
        strict.write(dataset + "/" + file.serial() + "/" + file.name(), file.csv()).toString());
    arguments.add("--allow-deletes");
    file.period().ifPresent(period -> arguments.addAll(List.of("--period", period.name())));
    Optional<Loaded> replaced =
        model.deliveries.stream()
            .filter(known -> known.file().deliveryName().equals(file.deliveryName()))
            .filter(known -> swap || file.period().isPresent() || model.shape.appends())
            .reduce((earlier, later) -> later);
    replaced.ifPresent(unused -> arguments.add("--replace"));
    return new Operation(strict, arguments, () -> loaded(file, replaced));
  }

  /** Only the ledger knows a delivery's number, and when an undated one arrived. */
  private void loaded(SupplierFile file, Optional<Loaded> replaced) {
    String[] latest =
        strict
            .value(
                "SELECT id, round(extract(epoch FROM valid_from) * 1e6) FROM %s_meta.deliveries WHERE dataset = '%s' ORDER BY id DESC LIMIT 1"
                    .formatted(strict.name, dataset))
            .split(",", -1);
    long time =
        file.period()
            .map(SupplierFile.Period::start)
            .or(() -> replaced.map(Loaded::time))
            .orElseGet(() -> arrival(Long.parseLong(latest[1])));
    replaced.ifPresent(this::withdraw);
    model.deliveries.add(new Loaded(file, Long.parseLong(latest[0]), time, false));
  }

  private long arrival(long time) {
    assertThat(model.deliveries)
        .filteredOn(other -> other.file().period().isEmpty())
        .allMatch(other -> other.time() < time);
    return time;
  }

  private void withdraw(Loaded delivery) {
    model.deliveries.remove(delivery);
    withdrawn.add(delivery.file());
  }

  private Loaded any() {
    return model.deliveries.get(random.nextInt(model.deliveries.size()));
  }

  private static String reference(Loaded delivery) {
    return delivery.file().deliveryName()
        + (delivery.file().period().isPresent() ? "" : "#" + delivery.id());
  }
}
