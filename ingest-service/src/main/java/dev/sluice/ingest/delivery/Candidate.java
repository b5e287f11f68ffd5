package dev.sluice.ingest.delivery;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ReadSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A file that may be a dataset's next delivery. */
record Candidate(Dataset dataset, Origin origin, Offer offer, ReadSettings read) {

  /** Returns the files of an entry, as {@code run} offers them. */
  static List<Candidate> of(Origins origins, Dataset dataset, DeliveryEntry entry) {
    return origins.list(entry).stream()
        .map(
            found ->
                new Candidate(
                    dataset,
                    found.origin(),
                    new Offer(found.origin().name(), found.period(), Offer.Permit.of(entry)),
                    entry.read()))
        .toList();
  }

  /** Returns a file with the name, period and settings of the entry that covers it, if one does. */
  static Candidate of(Project project, Dataset dataset, Origin origin) {
    Optional<DeliveryEntry> entry = covering(project, dataset, origin.location());
    return new Candidate(
        dataset,
        origin,
        entry
            .flatMap(found -> Origins.of(project).offer(found, origin.location()))
            .orElse(new Offer(origin.name(), Optional.empty(), List.of())),
        entry.map(DeliveryEntry::read).orElse(dataset.read()));
  }

  static Optional<DeliveryEntry> covering(Project project, Dataset dataset, String location) {
    for (DeliveryEntry entry : dataset.deliveries()) {
      try {
        if (Origins.of(project).offer(entry, location).isPresent()) {
          return Optional.of(entry);
        }
      } catch (RefusedException e) {
        // Its name holds no period, so the entry does not cover it.
      }
    }
    return Optional.empty();
  }

  Candidate with(Origin other) {
    return new Candidate(dataset, other, offer, read);
  }

  Candidate with(Offer other) {
    return new Candidate(dataset, origin, other, read);
  }

  Candidate permitted(List<Offer.Permit> more) {
    return with(
        new Offer(
            offer.fileName(),
            offer.period(),
            Stream.concat(offer.permits().stream(), more.stream()).toList()));
  }

  /** Returns the folder to archive it in. A recording's file has been archived already. */
  Optional<String> archive() {
    return dataset.archive().filter(folder -> !origin.isRecording());
  }

  String label() {
    return dataset.name() + " " + offer.name();
  }

  Outcome outcome(Receipt receipt) {
    return new Outcome(dataset.name(), offer.name(), receipt);
  }

  /**
   * Returns the origin's fingerprint, together with the settings that decide what is taken of it.
   */
  Optional<String> fingerprint() {
    return origin
        .fingerprint()
        .map(
            stored ->
                stored
                    + read.maxRows().map(rows -> " first " + rows).orElse("")
                    + read.member().map(member -> " member " + member).orElse(""));
  }

  /** A part must not pass for the whole once {@code max_rows} is gone. */
  String digestOfPart(String digestOfWhole) {
    return digestOfWhole + read.maxRows().map(rows -> "-first-" + rows).orElse("");
  }
}
