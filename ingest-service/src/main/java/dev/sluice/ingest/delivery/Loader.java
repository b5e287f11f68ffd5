package dev.sluice.ingest.delivery;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Spool;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Loads deliveries, and spares Kafka those that the ledger already knows. */
public final class Loader {
  private static final int DIGEST_CHARS_IN_NAME = 12;

  private final Project project;
  private final Deliveries ledger;
  private final Courier courier;
  private final ReadingProgress progress;

  public Loader(Project project, Session session, Courier courier, ReadingProgress progress) {
    this.project = project;
    this.ledger = new Deliveries(session);
    this.courier = courier;
    this.progress = progress;
  }

  /** Loads every file of the project that is pending. One that fails does not stop the others. */
  public void loadPending(Consumer<Outcome> outcomes) {
    Map<String, Receipt> stuck =
        courier.catchUp(project.datasets().stream().map(Dataset::name).toList());
    for (Dataset dataset : project.datasets()) {
      Receipt obstacle = stuck.get(dataset.name());
      if (obstacle == null) {
        loadPending(dataset, outcomes);
      } else {
        outcomes.accept(new Outcome(dataset.name(), "", obstacle));
      }
    }
  }

  /** Returns what keeps the files of a project's entries from being listed. */
  public static List<String> listingFaults(Project project) {
    List<String> faults = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      for (DeliveryEntry entry : dataset.deliveries()) {
        try {
          Candidate.of(project, dataset, entry);
        } catch (RefusedException e) {
          faults.add(e.getMessage());
        }
      }
    }
    return faults;
  }

  /** Loads one file. If the project lists it, it has the name, period and settings it has there. */
  public Outcome deliver(
      Dataset dataset, Origin origin, Optional<Period> period, List<Permit> asked) {
    Optional<Candidate> listed = Candidate.listed(project, dataset, origin.location());
    List<Permit> permits = new ArrayList<>(asked);
    permits.add(Permit.RETURN);
    listed.ifPresent(entry -> permits.addAll(entry.offer().permits()));
    Offer offer =
        new Offer(
            listed.map(entry -> entry.offer().fileName()).orElse(origin.name()),
            period.or(() -> listed.flatMap(entry -> entry.offer().period())),
            permits);
    Candidate file =
        new Candidate(dataset, origin, offer, listed.map(Candidate::read).orElse(dataset.read()));
    // An undo that a killed command left in Kafka must land before the ledger is believed.
    Receipt obstacle =
        known(file).isEmpty() ? null : courier.catchUp(List.of(dataset.name())).get(dataset.name());
    return obstacle == null ? load(file) : new Outcome(dataset.name(), offer.name(), obstacle);
  }

  private void loadPending(Dataset dataset, Consumer<Outcome> outcomes) {
    Optional<String> blocker = Optional.empty();
    for (DeliveryEntry entry : dataset.deliveries()) {
      List<Candidate> files;
      try {
        files = Candidate.of(project, dataset, entry);
      } catch (RefusedException e) {
        outcomes.accept(
            new Outcome(dataset.name(), entry.place().label(), Receipt.refused(e.getMessage())));
        continue;
      }
      for (Candidate file : files) {
        // Without periods, order of arrival is all there is: a mended file would overwrite later
        // ones.
        boolean ordered =
            file.offer().period().isEmpty()
                && dataset.mode() != Mode.APPEND
                && dataset.time().isEmpty();
        Outcome outcome =
            ordered && blocker.isPresent()
                ? new Outcome(
                    dataset.name(),
                    file.offer().name(),
                    Receipt.skipped("it has no period, so it waits for " + blocker.get()))
                : load(file);
        outcomes.accept(outcome);
        if (outcome.receipt().outcome() == Receipt.Outcome.PARKED) {
          return;
        }
        blocker =
            blocker.or(
                () -> Optional.of(outcome.delivery()).filter(name -> ordered && outcome.failed()));
      }
    }
  }

  private Outcome load(Candidate file) {
    Origin origin = file.origin();
    try {
      if (!origin.exists()) {
        return outcome(
            file,
            known(file).isEmpty()
                ? Receipt.refused("Cannot find " + origin.location())
                : Receipt.skipped(Admission.KNOWN));
      }
      if (origin.sizeBytes().isPresent()) {
        return outcome(file, send(file));
      }
      try (Spool spool = new Spool(origin)) {
        Candidate spooled =
            new Candidate(file.dataset(), spool, nameOfPiped(file, spool), file.read());
        return outcome(spooled, send(spooled));
      } catch (IOException e) {
        throw FileContents.unreadable(origin, e);
      }
    } catch (RefusedException e) {
      return outcome(file, Receipt.refused(e.getMessage()));
    }
  }

  private Receipt send(Candidate file) {
    List<Deliveries.Entry> known = known(file);
    if (!known.isEmpty()) {
      List<Delivery> deliveries = known.stream().map(Deliveries.Entry::delivery).toList();
      if (Admission.of(
              file.dataset().mode(), deliveries, file.offer(), digest(file.origin(), known))
          instanceof Admission.Decline decline) {
        return decline.receipt();
      }
    }
    return courier.send(
        file.dataset().name(), new FileContents(file, project.timeZone(), progress));
  }

  private List<Deliveries.Entry> known(Candidate file) {
    return ledger.of(file.dataset().name(), file.offer().identity()).stream()
        .filter(entry -> entry.delivery().status() != Delivery.Status.REFUSED)
        .toList();
  }

  /** A file that has not been touched since it was delivered need not be read again. */
  private static String digest(Origin origin, List<Deliveries.Entry> known) {
    Optional<String> fingerprint = origin.fingerprint();
    return known.stream()
        .filter(
            entry ->
                fingerprint.isPresent()
                    && entry.source().flatMap(Source::fingerprint).equals(fingerprint))
        .map(entry -> entry.delivery().digest())
        .findFirst()
        .orElseGet(() -> FileContents.digest(origin));
  }

  /** A pipe's name is always the same, and in {@code append} mode a name is delivered just once. */
  private static Offer nameOfPiped(Candidate file, Spool spool) {
    Offer offer = file.offer();
    if (file.dataset().mode() != Mode.APPEND || offer.period().isPresent()) {
      return offer;
    }
    String mark =
        offer.may(Permit.DUPLICATE)
            ? UUID.randomUUID().toString().replace("-", "")
            : FileContents.digest(spool);
    return new Offer(
        offer.fileName() + "-" + mark.substring(0, DIGEST_CHARS_IN_NAME),
        offer.period(),
        offer.permits());
  }

  private static Outcome outcome(Candidate file, Receipt receipt) {
    return new Outcome(file.dataset().name(), file.offer().name(), receipt);
  }
}
