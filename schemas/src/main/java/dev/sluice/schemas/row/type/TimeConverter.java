package dev.sluice.schemas.row.type;

import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.time.CommonSpellings;
import dev.sluice.schemas.row.time.FormatReader;
import dev.sluice.schemas.row.time.Moment;
import dev.sluice.schemas.row.time.MomentReader;
import dev.sluice.schemas.row.time.TimeText;
import dev.sluice.schemas.row.time.Zone;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;

/** Converts to {@code date}, {@code time}, {@code timestamp} or {@code timestamptz}. */
final class TimeConverter implements Converter {
  private static final long FIRST_MICROS = Micros.of(Instant.parse("-4712-01-01T00:00:00Z"));
  private static final long END_MICROS = Micros.of(Instant.parse("+100000-01-01T00:00:00Z"));

  private final CommonSpellings common = new CommonSpellings();
  private final Kind kind;
  private final MomentReader reader;
  private final Zone zone;

  TimeConverter(Kind kind, Optional<String> format, Zone zone) {
    this.kind = kind;
    this.reader = format.isPresent() ? new FormatReader(format.get(), kind != Kind.TIME) : common;
    this.zone = zone;
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    long infinity = kind == Kind.TIME ? 0 : TimeText.infinity(in, from, to);
    if (infinity != 0) {
      TimeText.timestamp(infinity, false, out);
      return;
    }
    try {
      Moment moment = reader.read(in, from, to);
      if (kind == Kind.DATE) {
        date(moment, out);
      } else if (kind == Kind.TIME) {
        time(moment, out);
      } else {
        timestamp(moment, out);
      }
    } catch (DateTimeException e) {
      throw new BadValueException(requireNonNull(e.getMessage()));
    }
  }

  @Override
  public int compare(byte[] value, int from, int to, byte[] other) {
    return Long.compare(position(value, from, to), position(other, 0, other.length));
  }

  private long position(byte[] value, int from, int to) {
    long infinity = TimeText.infinity(value, from, to);
    if (infinity != 0) {
      return infinity;
    }
    Moment moment = common.read(value, from, to);
    return kind == Kind.TIME ? moment.microsOfDay() : moment.localMicros();
  }

  private static void date(Moment moment, ByteWriter out) {
    long epochDay = moment.epochDay();
    if (moment.microsOfDay() != 0) {
      throw new BadValueException(
          "it has a time of day, which the type timestamp or timestamptz would keep");
    }
    TimeText.date(epochDay, out);
  }

  private void time(Moment moment, ByteWriter out) {
    if (moment.hasDate()) {
      throw new BadValueException(
          "it has a date, which the type timestamp or timestamptz would keep");
    }
    if (moment.hasOffset() && !zone.isAlways(moment.offsetMicros())) {
      throw new BadValueException(
          "it has an offset, which the type cannot keep; 'rewrite' can drop it");
    }
    TimeText.time(moment.microsOfDay(), out);
  }

  /**
   * Postgres drops the offset of a {@code timestamp}. Moving it to the project's clock keeps its
   * meaning.
   */
  private void timestamp(Moment moment, ByteWriter out) {
    long local = moment.localMicros();
    long micros;
    if (kind == Kind.TIMESTAMPTZ) {
      micros = moment.hasOffset() ? local - moment.offsetMicros() : zone.toUtc(local);
    } else {
      micros = moment.hasOffset() ? zone.toLocal(local - moment.offsetMicros()) : local;
    }
    if (micros < FIRST_MICROS || micros >= END_MICROS) {
      throw new BadValueException("it is outside the years from 4713 BC to 99999");
    }
    TimeText.timestamp(micros, kind == Kind.TIMESTAMPTZ, out);
  }
}
