package dev.sluice.ingest.delivery;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.ingest.origin.Spool;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Loads deliveries, and spares Kafka those that the ledger already knows. */
public final class Loader {
  private static final int DIGEST_CHARS_IN_NAME = 12;

  private final Project project;
  private final Origins origins;
  private final Deliveries ledger;
  private final Courier courier;
  private final ReadingProgress progress;

  public Loader(Project project, Session session, Courier courier, ReadingProgress progress) {
    this.project = project;
    this.origins = new Origins(project, session::another);
    this.ledger = new Deliveries(session);
    this.courier = courier;
    this.progress = progress;
  }

  /** Loads every file of the project that is pending. One that fails does not stop the others. */
  public void loadPending(Consumer<Outcome> outcomes) {
    loadPending((dataset, entry) -> true, List.of(), outcomes);
  }

  /**
   * The same for the entries that pass a test once the ledger is up to date, with more permits than
   * their own.
   */
  public void loadPending(
      BiPredicate<Dataset, DeliveryEntry> due, List<Permit> permits, Consumer<Outcome> outcomes) {
    for (Dataset dataset : catchUp(outcomes)) {
      List<Candidate> files = new ArrayList<>();
      dataset.deliveries().stream()
          .filter(entry -> due.test(dataset, entry))
          .forEach(
              entry ->
                  list(dataset, entry, outcomes)
                      .forEach(file -> files.add(file.permitted(permits))));
      inOrder(files, this::load, outcomes);
    }
  }

  /** Returns what keeps the files of a project's entries from being listed. */
  public static List<String> listingFaults(Project project) {
    List<String> faults = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      for (DeliveryEntry entry : dataset.deliveries()) {
        try {
          Origins.of(project).list(entry);
        } catch (RefusedException | UnreachableException e) {
          faults.add(e.getMessage());
        }
      }
    }
    return faults;
  }

  /** Loads one file. If the project lists it, it has the name, period and settings it has there. */
  public Outcome deliver(
      Dataset dataset, Origin origin, Optional<Period> period, List<Permit> asked) {
    Candidate listed = Candidate.of(project, dataset, origin);
    List<Permit> permits = new ArrayList<>(asked);
    permits.add(Permit.RETURN);
    permits.addAll(listed.offer().permits());
    Candidate file =
        listed.with(
            new Offer(listed.offer().fileName(), period.or(listed.offer()::period), permits));
    // An undo that a killed command left in Kafka must land before the ledger is believed.
    Receipt obstacle =
        known(file).isEmpty() ? null : courier.catchUp(List.of(dataset.name())).get(dataset.name());
    return obstacle == null ? load(file, false) : file.outcome(obstacle);
  }

  /**
   * Waits until the ledger holds all that was sent before, and returns the datasets that got there.
   */
  List<Dataset> catchUp(Consumer<Outcome> outcomes) {
    Map<String, Receipt> stuck =
        courier.catchUp(project.datasets().stream().map(Dataset::name).toList());
    stuck.forEach((dataset, obstacle) -> outcomes.accept(new Outcome(dataset, "", obstacle)));
    return project.datasets().stream()
        .filter(dataset -> !stuck.containsKey(dataset.name()))
        .toList();
  }

  List<Candidate> list(Dataset dataset, DeliveryEntry entry, Consumer<Outcome> failures) {
    try {
      return Candidate.of(origins, dataset, entry);
    } catch (SluiceException e) {
      failures.accept(new Outcome(dataset.name(), entry.place().label(), failure(e)));
      return List.of();
    }
  }

  /**
   * Takes one dataset's files in turn, and holds back those that must not overtake a failed one.
   */
  static void inOrder(
      List<Candidate> files, Function<Candidate, Outcome> load, Consumer<Outcome> outcomes) {
    Optional<String> blocker = Optional.empty();
    for (Candidate file : files) {
      // Without periods, arrival is the only order: a mended file would overwrite later ones.
      boolean ordered =
          file.offer().period().isEmpty()
              && file.dataset().mode() != Mode.APPEND
              && file.dataset().time().isEmpty();
      Outcome outcome =
          ordered && blocker.isPresent()
              ? file.outcome(Receipt.skipped("it has no period, so it waits for " + blocker.get()))
              : load.apply(file);
      outcomes.accept(outcome);
      if (outcome.receipt().outcome() == Receipt.Outcome.PARKED) {
        return;
      }
      blocker =
          blocker.or(
              () -> Optional.of(outcome.delivery()).filter(name -> ordered && outcome.failed()));
    }
  }

  Outcome load(Candidate file) {
    return load(file, true);
  }

  /** Takes whether the file need no longer exist once it is known. */
  private Outcome load(Candidate file, boolean mayBeGone) {
    Origin origin = file.origin();
    boolean fetching = true;
    try {
      if (!origin.exists()) {
        throw new NoSuchFileException(origin.location());
      }
      boolean piped = !origin.isRemote() && origin.sizeBytes().isEmpty();
      Optional<Receipt> declined = declined(file, known -> digestByFingerprint(file, known));
      if (declined.isPresent()) {
        return file.outcome(declined.get());
      }
      if (!piped && !origin.isRemote() && file.archive().isEmpty()) {
        fetching = false;
        return file.outcome(send(file));
      }
      try (Spool spool =
          new Spool(
              origin, stored -> progress.track(origin.location(), origin.sizeBytes(), stored))) {
        fetching = false;
        Candidate spooled = piped ? namedByContent(file.with(spool)) : file.with(spool);
        return spooled.outcome(send(spooled));
      }
    } catch (NoSuchFileException e) {
      return file.outcome(
          mayBeGone && !known(file).isEmpty()
              ? Receipt.skipped(Admission.KNOWN)
              : failure(FileContents.unreadable(origin, e)));
    } catch (IOException e) {
      return file.outcome(failure(FileContents.unreadable(origin, e)));
    } catch (RefusedException e) {
      return file.outcome(failure(e));
    } catch (UnreachableException e) {
      if (!fetching) {
        throw e; // Without Kafka, no other file would fare better.
      }
      return file.outcome(failure(e));
    }
  }

  private Receipt send(Candidate file) {
    Supplier<Receipt> load =
        () ->
            courier.send(
                file.dataset().name(), new FileContents(file, project.timeZone(), progress));
    return declined(file, known -> Optional.of(digestByContent(file, known)))
        .orElseGet(
            () ->
                file.archive()
                    .map(
                        folder ->
                            new Archive(project, project.directory().resolve(folder))
                                .around(file, load))
                    .orElseGet(load));
  }

  /**
   * Returns the answer that the sequencer would give, if the ledger and the digest already tell it.
   */
  private Optional<Receipt> declined(
      Candidate file, Function<List<Deliveries.Entry>, Optional<String>> digest) {
    List<Deliveries.Entry> known = known(file);
    List<Delivery> deliveries = known.stream().map(Deliveries.Entry::delivery).toList();
    return (known.isEmpty() ? Optional.<String>empty() : digest.apply(known))
        .map(content -> Admission.of(file.dataset().mode(), deliveries, file.offer(), content))
        .flatMap(
            answer ->
                answer instanceof Admission.Decline decline
                    ? Optional.of(decline.receipt())
                    : Optional.empty());
  }

  private List<Deliveries.Entry> known(Candidate file) {
    return ledger.of(file.dataset().name(), file.offer().identity()).stream()
        .filter(entry -> entry.delivery().status() != Delivery.Status.REFUSED)
        .toList();
  }

  /** A file that has not been touched since it was delivered need not be read again. */
  private static Optional<String> digestByFingerprint(
      Candidate file, List<Deliveries.Entry> known) {
    Optional<String> fingerprint = file.fingerprint();
    return known.stream()
        .filter(
            entry ->
                fingerprint.isPresent()
                    && entry.source().flatMap(Source::fingerprint).equals(fingerprint))
        .map(entry -> entry.delivery().digest())
        .reduce((earlier, later) -> later);
  }

  private static String digestByContent(Candidate file, List<Deliveries.Entry> known) {
    String whole = FileContents.digest(file);
    String part = file.digestOfPart(whole);
    return known.stream().anyMatch(entry -> entry.delivery().digest().equals(part)) ? part : whole;
  }

  /** A pipe's name is always the same, and in {@code append} mode a name is delivered just once. */
  private static Candidate namedByContent(Candidate file) {
    Offer offer = file.offer();
    if (file.dataset().mode() != Mode.APPEND || offer.period().isPresent()) {
      return file;
    }
    String mark =
        offer.may(Permit.DUPLICATE)
            ? UUID.randomUUID().toString().replace("-", "")
            : FileContents.digest(file);
    return file.with(
        new Offer(
            offer.fileName() + "-" + mark.substring(0, DIGEST_CHARS_IN_NAME),
            offer.period(),
            offer.permits()));
  }

  private static Receipt failure(SluiceException cause) {
    return cause instanceof UnreachableException
        ? Receipt.lost(cause.getMessage())
        : Receipt.refused(cause.getMessage());
  }
}
