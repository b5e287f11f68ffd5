package dev.sluice.builder.period;

import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.schemas.project.Grain;
import dev.sluice.schemas.project.Micros;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The periods from one up to, not including, another, each known by its first day. */
record Span(LocalDate first, LocalDate next) {
  static Span of(Cadences.Snapshotted state) {
    return new Span(LocalDate.ofEpochDay(state.first()), LocalDate.ofEpochDay(state.next()));
  }

  boolean isEmpty() {
    return !first.isBefore(next);
  }

  Span from(LocalDate day) {
    return day.isAfter(first) ? new Span(day, next) : this;
  }

  Span until(LocalDate day) {
    return day.isBefore(next) ? new Span(first, day) : this;
  }

  LongStream starts(Grain every) {
    return Stream.iterate(first, day -> day.isBefore(next), day -> day.plus(1, every.unit()))
        .mapToLong(Span::micros);
  }

  static long micros(LocalDate day) {
    return Micros.of(day.atStartOfDay(ZoneOffset.UTC).toInstant());
  }
}
