package dev.sluice.ingest.delivery;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ReadSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A file that may be a dataset's next delivery. */
record Candidate(Dataset dataset, Origin origin, Offer offer, ReadSettings read) {

  /** Returns the files of an entry, as {@code run} offers them. */
  static List<Candidate> of(Project project, Dataset dataset, DeliveryEntry entry) {
    List<Offer.Permit> permits = entry.replace() ? List.of(Offer.Permit.REPLACE) : List.of();
    return Origins.list(project.directory(), entry, project.timeZone()).stream()
        .map(
            found ->
                new Candidate(
                    dataset,
                    found.origin(),
                    new Offer(found.origin().name(), found.period(), permits),
                    entry.read()))
        .toList();
  }

  /** Returns the project's own view of a file, if one of the dataset's entries covers it. */
  static Optional<Candidate> listed(Project project, Dataset dataset, String location) {
    for (DeliveryEntry entry : dataset.deliveries()) {
      try {
        for (Candidate candidate : of(project, dataset, entry)) {
          if (Path.of(candidate.origin.location())
              .normalize()
              .equals(Path.of(location).normalize())) {
            return Optional.of(candidate);
          }
        }
      } catch (RefusedException e) {
        // What is wrong with other files is for `run` to report.
      }
    }
    return Optional.empty();
  }
}
