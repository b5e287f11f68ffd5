package dev.sluice.schemas.row;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.ColumnReader.Outcome;
import dev.sluice.schemas.row.time.Zone;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows as they were read into canonical {@code COPY} rows. A normalizer serves one thread.
 */
public final class Normalizer {
  /**
   * A btree entry holds 2,704 bytes. The rest is for its header and the columns that history adds.
   */
  private static final int MAX_KEY_BYTES = 2600;

  /** The most that a length and alignment add to a value in an index. */
  private static final int KEY_CELL_OVERHEAD_BYTES = 16;

  /** Stored, {@code [1, 1]} takes four times the room of its text. */
  private static final int JSONB_GROWTH = 4;

  private final @Nullable ColumnReader[] readers;
  private final boolean[] isKey;
  private final boolean keyed;
  private final boolean mutation;
  private final int timeField;
  private final Zone zone;
  private final InstructionReader instructions;
  private final String delimiter;
  private final long latestTime;
  private final boolean mirror;

  // The state of the row at hand.
  private final ByteWriter row = new ByteWriter(1 << 10);
  private final List<Problem> problems = new ArrayList<>();
  private boolean absentKeeps;
  private boolean keyReadable;
  private long keyBytes;
  private long timeMicros;

  /** Throws {@link ConfigurationException} as {@link #validate} does. */
  public Normalizer(Definition definition, RowSettings settings, Layout layout) {
    this(definition, settings, layout, Micros.NEVER);
  }

  /** For a stream's rows, which were sent at the given time and may be dated a day past it. */
  public static Normalizer ofStream(
      Definition definition, RowSettings settings, Layout layout, long sentAt) {
    // A source's own clock is taken as it is.
    return new Normalizer(
        definition,
        settings,
        layout,
        definition.source().isPresent() ? Micros.NEVER : sentAt + TimeUnit.DAYS.toMicros(1));
  }

  private Normalizer(Definition definition, RowSettings settings, Layout layout, long latestTime) {
    this.latestTime = latestTime;
    mirror = definition.source().isPresent();
    List<String> names = settings.columns().stream().map(Column::name).toList();
    readers = new ColumnReader[definition.fields().size()];
    isKey = new boolean[readers.length];
    int time = -1;
    for (int id = 0; id < readers.length; id++) {
      Definition.Field field = definition.fields().get(id);
      int column = field.listed() ? names.indexOf(field.name()) : -1;
      isKey[id] = definition.key().contains(id);
      if (column >= 0) {
        readers[id] =
            new ColumnReader(
                settings.columns().get(column),
                field,
                isKey[id],
                settings,
                layout.format(),
                layout.columnCells().get(column));
        time = settings.time().equals(Optional.of(field.name())) ? id : time;
      } else if (isKey[id]) {
        throw new ConfigurationException(
            "Cannot load '%s' without its key column '%s'"
                .formatted(definition.dataset(), field.name()));
      }
    }
    if (time >= 0 && !Kinds.isDated(definition.fields().get(time).type().kind())) {
      throw new ConfigurationException(
          "Cannot use the column '%s' as 'time': it is no date, timestamp or timestamptz"
              .formatted(definition.fields().get(time).name()));
    }
    timeField = time;
    keyed = definition.keyed() && definition.mode() != Mode.APPEND;
    mutation = keyed && definition.mode() == Mode.MUTATION;
    zone = Zone.of(ZoneId.of(settings.timeZone()));
    instructions = new InstructionReader(settings.instructions(), layout);
    delimiter = layout.delimiter();
  }

  /**
   * Checks a column's settings.
   *
   * @throws ConfigurationException if a format, regular expression, bound or value is bad, or if a
   *     setting does not apply to the type
   */
  public static void validate(Column column, ZoneId zone) {
    RowSettings settings =
        new RowSettings(
            List.of(column), Map.of(), Optional.empty(), Optional.empty(), List.of(), zone.getId());
    Definition.Field field = new Definition.Field(column.name(), column.type(), true, true, false);
    var unused = new ColumnReader(column, field, false, settings, ReadSettings.Format.CSV, 0);
  }

  /** Hands each row of a chunk to the handler, as accepted or as rejected. */
  public void normalize(byte[] chunk, RowHandler out) {
    RawRowReader in = new RawRowReader(chunk);
    while (in.next()) {
      Optional<Reject> unreadable = in.unreadable();
      if (unreadable.isPresent()) {
        out.reject(located(in, unreadable.get()), Optional.empty());
      } else {
        normalizeRow(in, out);
      }
    }
  }

  /** Tells whether all the rows of a chunk would be accepted. */
  public boolean accepts(byte[] chunk) {
    boolean[] rejected = {false};
    normalize(
        chunk,
        new RowHandler() {
          @Override
          public void accept(long line, Instruction instruction, long time, ByteWriter cells) {}

          @Override
          public void reject(Reject reject, Optional<ByteWriter> key) {
            rejected[0] = true;
          }

          @Override
          public void warn(Reject warning) {}
        });
    return !rejected[0];
  }

  private void normalizeRow(RawRowReader in, RowHandler out) {
    problems.clear();
    Optional<Instruction> instruction = instructions.read(in);
    if (instruction.isEmpty()) {
      problems.add(instructions.problem(in));
      reject(in, List.copyOf(problems), out);
      return;
    }
    Heading heading = in.heading();
    absentKeeps =
        heading == null
            ? mutation
            : keyed && heading.instruction().orElse(Instruction.MUTATE) != Instruction.INSERT;
    // Without a key, it takes the whole row to tell which one is deleted.
    convert(in, keyed && instruction.get() == Instruction.DELETE);
    if (heading != null) {
      date(heading);
      requireAColumn(in);
    }
    if (!problems.isEmpty()) {
      List<Problem> errors =
          problems.stream().filter(problem -> problem.code() != RejectCode.WARNING).toList();
      if (!errors.isEmpty()) {
        reject(in, errors, out);
        return;
      }
      String raw = in.record(delimiter);
      problems.forEach(warning -> out.warn(located(in, warning.reject(in.line(), raw))));
    }
    out.accept(in.line(), instruction.get(), timeMicros, row);
  }

  private void reject(RawRowReader in, List<Problem> errors, RowHandler out) {
    convert(in, true);
    out.reject(
        located(in, Problem.combine(errors).reject(in.line(), in.record(delimiter))),
        keyed && keyReadable ? Optional.of(row) : Optional.empty());
  }

  private static Reject located(RawRowReader in, Reject reject) {
    Heading heading = in.heading();
    return heading == null ? reject : heading.locate(reject);
  }

  /** A file like that is refused whole. An event would load as a row of NULLs. */
  private void requireAColumn(RawRowReader in) {
    int absent = 0;
    while (absent < in.cells() && in.kind(absent) == CellKind.ABSENT) {
      absent++;
    }
    if (problems.isEmpty() && !mirror && absent == in.cells()) {
      problems.add(
          new Problem(
              Optional.empty(),
              RejectCode.MALFORMED,
              "The event has none of the dataset's columns. An envelope needs 'op' beside 'data'"));
    }
  }

  private void date(Heading heading) {
    if (heading.time() != Micros.NEVER) {
      timeMicros = heading.time();
    } else if (timeMicros == Micros.NEVER) {
      timeMicros = heading.received().time();
    }
    if (timeMicros > latestTime) {
      problems.add(
          new Problem(
              Optional.empty(),
              RejectCode.RULE,
              "The event's time, " + Micros.toInstant(timeMicros) + ", is more than a day ahead"));
    }
  }

  private void convert(RawRowReader in, boolean keyOnly) {
    row.truncate(0);
    keyReadable = true;
    keyBytes = 0;
    timeMicros = Micros.NEVER;
    for (int id = 0; id < readers.length; id++) {
      if (id > 0) {
        row.put('\t');
      }
      ColumnReader reader = readers[id];
      if (reader == null) {
        putMarker(keyed && !keyOnly);
      } else if (!keyOnly || isKey[id]) {
        convertCell(in, id, reader);
      } else {
        int start = row.size();
        if (id == timeField && reader.read(in, row, problems) == Outcome.VALUE) {
          takeTime(reader, start);
        }
        row.truncate(start);
        putMarker(false);
      }
      if (row.size() > RawRowWriter.MAX_ROW_BYTES) {
        problems.add(
            new Problem(
                Optional.empty(),
                RejectCode.TOO_LARGE,
                "Converted, the row is larger than the limit of "
                    + (RawRowWriter.MAX_ROW_BYTES >> 20)
                    + " MiB"));
        keyReadable = false;
        return;
      }
    }
  }

  private void convertCell(RawRowReader in, int id, ColumnReader reader) {
    int start = row.size();
    Outcome outcome = reader.read(in, row, problems);
    // In a file, an empty cell is a missing key. A source tells the two apart.
    if (outcome == Outcome.VALUE && (row.size() > start || (mirror && isKey[id]))) {
      reader.checkValue(in, row, start, problems);
      if (isKey[id]) {
        measureKey(reader, row.size() - start);
      }
      if (id == timeField) {
        takeTime(reader, start);
      }
      return;
    }
    keyReadable &= !isKey[id];
    boolean unchanged = outcome == Outcome.ABSENT && absentKeeps && !isKey[id];
    if (outcome != Outcome.BAD && !unchanged) {
      reader.checkMissing(problems);
    }
    if (outcome != Outcome.VALUE) {
      putMarker(unchanged);
    }
  }

  private void measureKey(ColumnReader reader, long textBytes) {
    boolean fitted = keyBytes <= MAX_KEY_BYTES;
    keyBytes +=
        KEY_CELL_OVERHEAD_BYTES + textBytes * (reader.kind() == Kind.JSONB ? JSONB_GROWTH : 1);
    if (fitted && keyBytes > MAX_KEY_BYTES) {
      keyReadable = false;
      problems.add(
          reader.problem(
              RejectCode.TOO_LARGE,
              "The key is larger than the "
                  + MAX_KEY_BYTES
                  + " bytes that Postgres can index; choose a shorter 'mutation_key'"));
    }
  }

  private void takeTime(ColumnReader reader, int start) {
    long micros = Timestamps.parseUtc(row.array(), start, row.size());
    if (micros == Micros.ALWAYS || micros == Micros.NEVER) {
      problems.add(
          reader.problem(
              RejectCode.TYPE,
              "The column is the dataset's 'time', and a row cannot be dated at infinity"));
    } else {
      timeMicros = reader.kind() == Kind.TIMESTAMPTZ ? micros : zone.toUtc(micros);
    }
  }

  private void putMarker(boolean unchanged) {
    row.put('\\').put(unchanged ? 'U' : 'N');
  }
}
