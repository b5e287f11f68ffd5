package dev.sluice.schemas.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.batch.Delivery.Status;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Periods;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AdmissionTest {
  private final List<Delivery> ledger = new ArrayList<>();

  @Test
  void skipsAKnownPeriodInAnySpellingAndRefusesOtherContentUntilItReplaces() {
    Delivery known = record(period("2024-09"), "a", Status.LOADED);

    assertThat(decide(Mode.REPLACE, period("2024-M9"), "a")).isEqualTo("skipped: already loaded");
    assertThat(decide(Mode.REPLACE, period("2024-M9"), "b"))
        .startsWith("refused: it is already loaded with other content");
    assertThat(Admission.of(Mode.REPLACE, ledger, period("2024-M9", Permit.REPLACE), "b"))
        .isEqualTo(new Admission.Admit(Optional.of(known)));
  }

  @Test
  void comparesAFileWithoutAPeriodWithTheLatestOfItsNameOnly() {
    record(file("x.csv"), "a", Status.LOADED);
    record(file("x.csv"), "b", Status.LOADED);

    assertThat(decide(Mode.MUTATION, file("x.csv"), "b")).startsWith("skipped");
    assertThat(decide(Mode.MUTATION, file("x.csv"), "a")).isEqualTo("admitted");
  }

  @Test
  void appendsNeitherANameNorAContentTwiceUnasked() {
    record(file("x.log"), "a", Status.LOADED);

    assertThat(decide(Mode.APPEND, file("x.log"), "b"))
        .startsWith("refused: it is already loaded with other content");
    assertThat(decide(Mode.APPEND, file("y.log"), "a"))
        .startsWith("refused: it has the same content as x.log");
    assertThat(decide(Mode.APPEND, file("y.log", Permit.DUPLICATE), "a")).isEqualTo("admitted");
    assertThat(decide(Mode.APPEND, period("2024"), "a")).isEqualTo("admitted");
  }

  @ParameterizedTest
  @EnumSource(names = {"UNDONE", "REPLACED"})
  void aCorrectionSticksUntilTheContentIsAskedBack(Status corrected) {
    record(period("2024"), "a", corrected);

    assertThat(decide(Mode.REPLACE, period("2024"), "a"))
        .startsWith("skipped: it was " + corrected.label());
    assertThat(decide(Mode.REPLACE, period("2024"), "b")).isEqualTo("admitted");
    assertThat(decide(Mode.REPLACE, period("2024", Permit.RETURN), "a")).isEqualTo("admitted");
  }

  @Test
  void refusesAFileThatIsNamedAsALoadedPeriod() {
    record(period("2024"), "a", Status.LOADED);

    assertThat(decide(Mode.APPEND, file("2024"), "b")).startsWith("refused: a period and a file");
  }

  private String decide(Mode mode, Offer offer, String digest) {
    return Admission.of(mode, ledger, offer, digest) instanceof Admission.Decline decline
        ? decline.receipt().outcome().label() + ": " + decline.receipt().notes().get(0)
        : "admitted";
  }

  private Delivery record(Offer offer, String digest, Status status) {
    ledger.add(
        new Delivery(
            ledger.size() + 1,
            offer.name(),
            offer.identity(),
            digest,
            0,
            status,
            new Delivery.Traits(1, new Coverage(1, List.of()), true, false, 0)));
    return ledger.get(ledger.size() - 1);
  }

  private static Offer period(String period, Permit... permits) {
    return new Offer(
        "any.csv", Optional.of(Periods.parse(period, ZoneOffset.UTC)), List.of(permits));
  }

  private static Offer file(String name, Permit... permits) {
    return new Offer(name, Optional.empty(), List.of(permits));
  }
}
