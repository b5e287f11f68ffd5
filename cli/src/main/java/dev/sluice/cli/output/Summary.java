package dev.sluice.cli.output;

import dev.sluice.catalog.AdHocQuery;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.row.Reject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Reports what became of deliveries and marts, and derives the exit code. */
public final class Summary {
  private static final int BAD_ROWS_SHOWN = 20;
  private static final int MART_ROWS_SHOWN = 12;
  private static final int MART_CELL_CHARS = 32;

  private final Terminal terminal;
  private final Session session;
  private final String doneWord;
  private final List<Outcome> outcomes = new ArrayList<>();

  /** Takes the word for a delivery with which all went well, such as "loaded". */
  public Summary(Terminal terminal, Session session, String doneWord) {
    this.terminal = terminal;
    this.session = session;
    this.doneWord = doneWord;
  }

  /** Takes an outcome, and reports at once if it is a failure. */
  public void add(Outcome outcome) {
    outcomes.add(outcome);
    if (outcome.failed()) {
      terminal.note(
          "%s is %s: %s"
              .formatted(
                  label(outcome),
                  word(outcome.receipt()),
                  String.join(". ", outcome.receipt().notes())));
      badRows(outcome).forEach(terminal::note);
    }
  }

  /** Prints the deliveries and any stale marts, and tells whether all is well. */
  public boolean print() {
    List<Outcome> known =
        outcomes.stream()
            .filter(outcome -> outcome.receipt().notes().equals(List.of(Admission.KNOWN)))
            .toList();
    List<Outcome> others =
        outcomes.stream()
            .filter(outcome -> !outcome.receipt().notes().equals(List.of(Admission.KNOWN)))
            .toList();
    TextTable.print(
        terminal,
        List.of(
            "dataset",
            "delivery",
            "status",
            "read",
            "inserted",
            "updated",
            "deleted",
            "unchanged",
            "rejected"),
        others.stream().map(this::row).toList());
    for (Outcome outcome : others) {
      if (!outcome.failed()) {
        outcome.receipt().notes().forEach(note -> terminal.say(label(outcome) + ": " + note));
        if (outcome.receipt().counts().filtered() > 0) {
          terminal.say(
              label(outcome)
                  + ": rows filtered out by 'select', 'skip' or 'keep': "
                  + outcome.receipt().counts().filtered());
        }
        if (outcome.receipt().counts().rejected() > 0) {
          terminal.say(
              label(outcome)
                  + ": `sluice rejects "
                  + outcome.dataset()
                  + "` lists the rejected rows");
        }
      }
    }
    if (!known.isEmpty()) {
      terminal.say(
          "Skipped "
              + (known.size() == 1 ? label(known.get(0)) : known.size() + " deliveries")
              + ": "
              + Admission.KNOWN);
    }
    List<MartStates.State> stale =
        new MartStates(session).all().stream().filter(MartStates.State::stale).toList();
    stale.forEach(
        mart -> terminal.note("The mart " + mart.name() + " is stale: " + mart.cause().orElse("")));
    return outcomes.stream().noneMatch(Outcome::failed);
  }

  /** Prints the first rows of each mart, and tells whether all of them are up to date. */
  public boolean printMarts() {
    List<MartStates.State> marts = new MartStates(session).all();
    for (MartStates.State mart : marts) {
      long rows = AdHocQuery.count(session, mart.name());
      terminal.say(
          String.format(
              Locale.ROOT,
              "%n%s.%s: %,d %s%s",
              session.names().project(),
              mart.name(),
              rows,
              rows == 1 ? "row" : "rows",
              rows > MART_ROWS_SHOWN ? ", of which the first are" : ""));
      AdHocQuery.preview(
          session, mart.name(), MART_ROWS_SHOWN, new TextTable(terminal, MART_CELL_CHARS));
    }
    return marts.stream().noneMatch(MartStates.State::stale);
  }

  /** Fails if an origin was out of reach, since a later attempt may then do better. */
  public void requireReached() {
    if (outcomes.stream()
        .anyMatch(outcome -> outcome.receipt().outcome() == Receipt.Outcome.LOST)) {
      throw new UnreachableException("Not all was loaded, since an origin is out of reach");
    }
  }

  private String word(Receipt receipt) {
    return switch (receipt.outcome()) {
      case DONE -> doneWord;
      case LOST -> "out of reach";
      case SKIPPED, REFUSED, PARKED -> receipt.outcome().label();
    };
  }

  private List<Object> row(Outcome outcome) {
    Receipt receipt = outcome.receipt();
    Counts counts = receipt.counts();
    List<Object> row =
        new ArrayList<>(List.of(outcome.dataset(), outcome.delivery(), word(receipt)));
    row.addAll(
        receipt.delivery().isEmpty()
            ? Collections.nCopies(6, "")
            : List.of(
                counts.read(),
                counts.inserted(),
                counts.updated(),
                counts.deleted(),
                counts.unchanged(),
                counts.rejected()));
    return row;
  }

  private List<String> badRows(Outcome outcome) {
    List<String> lines = new ArrayList<>();
    outcome
        .receipt()
        .delivery()
        .ifPresent(
            id -> {
              String origin =
                  new Deliveries(session)
                      .find(outcome.dataset(), id)
                      .flatMap(Deliveries.Entry::source)
                      .map(Source::location)
                      .orElse(outcome.delivery());
              for (Reject reject :
                  new Rejects(session).first(outcome.dataset(), id, BAD_ROWS_SHOWN)) {
                lines.add(describe(origin, reject));
              }
            });
    if (outcome.receipt().counts().rejected() > lines.size()) {
      lines.add("  `sluice rejects " + outcome.dataset() + "` lists more");
    }
    return lines;
  }

  static String describe(String origin, Reject reject) {
    return "  %s, line %d%s: %s"
        .formatted(
            origin,
            reject.line(),
            reject.column().map(column -> ", column " + column).orElse(""),
            reject.message());
  }

  private static String label(Outcome outcome) {
    return (outcome.dataset() + " " + outcome.delivery()).strip();
  }
}
