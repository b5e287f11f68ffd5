package dev.sluice.builder.verify;

import dev.sluice.builder.mart.MartAudit;
import dev.sluice.builder.verify.Finding.Outcome;
import dev.sluice.builder.verify.Finding.Subject;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.LedgerSchema;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks every history, the ledger's counts and every mart, in one snapshot, beside running loads.
 */
public final class Verifier {
  private final Session session;

  public Verifier(Session session) {
    this.session = session;
  }

  /** Returns two findings for each dataset and one for each mart; none where there is no ledger. */
  public List<Finding> run() {
    if (!LedgerSchema.isCurrent(session)) {
      return List.of();
    }
    return session.tentatively(
        () -> {
          session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
          List<Finding> findings = new ArrayList<>();
          for (Datasets.Entry dataset : new Datasets(session).all()) {
            DatasetAudit audit = new DatasetAudit(session, dataset.definition());
            findings.add(Finding.of(Subject.HISTORY, dataset.name(), audit.history()));
            findings.add(Finding.of(Subject.LEDGER, dataset.name(), audit.ledger()));
          }
          new MartAudit(session).run().forEach(result -> findings.add(finding(result)));
          return findings;
        });
  }

  private static Finding finding(MartAudit.Result result) {
    return result.comparable()
        ? Finding.of(Subject.MART, result.mart(), result.differences())
        : new Finding(
            Subject.MART,
            result.mart(),
            Outcome.NOT_COMPARABLE,
            List.of("its query depends on the clock or on chance"));
  }
}
