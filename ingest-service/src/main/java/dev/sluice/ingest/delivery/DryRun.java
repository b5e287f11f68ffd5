package dev.sluice.ingest.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Spool;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.Normalizer;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.RowHandler;
import dev.sluice.schemas.row.type.CopyText;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads, converts and checks a file as a load does, without Kafka or Postgres. It cannot tell what
 * depends on earlier deliveries: whether the file is known, and how much it would delete.
 */
public final class DryRun {
  private static final int SHOWN_ROWS = 10;
  private static final int SHOWN_PROBLEMS = 1000;

  /**
   * What a load would make of a file.
   *
   * @param refusal why it would be refused as a whole
   * @param problems the first rejected rows and warnings, in the order of their lines
   * @param rows the first good rows, with a cell for each of the dataset's columns; NULL is empty
   */
  public record Result(
      Optional<String> refusal,
      long good,
      long filtered,
      long rejected,
      long warnings,
      List<Reject> problems,
      List<String> notes,
      List<List<String>> rows) {

    public long read() {
      return good + filtered + rejected;
    }
  }

  private DryRun() {}

  /** If the project lists the file, it is read with the settings that it has there. */
  public static Result of(
      Project project, Dataset dataset, Origin origin, ReadingProgress progress) {
    Sink sink = new Sink(dataset);
    Candidate file = Candidate.of(project, dataset, origin);
    try {
      if (origin.isRemote() || origin.sizeBytes().isEmpty()) {
        try (Spool spool = new Spool(origin)) {
          new FileContents(file.with(spool), project.timeZone(), progress).writeTo(sink);
        } catch (IOException e) {
          throw FileContents.unreadable(origin, e);
        }
      } else {
        new FileContents(file, project.timeZone(), progress).writeTo(sink);
      }
      return requireNonNull(sink.latest).result();
    } catch (RefusedException e) {
      return new Result(Optional.of(e.getMessage()), 0, 0, 0, 0, List.of(), List.of(), List.of());
    }
  }

  private static final class Sink implements BatchSink {
    private final Dataset dataset;
    private @Nullable Tally latest;

    Sink(Dataset dataset) {
      this.dataset = dataset;
    }

    @Override
    public Batch begin(Request request) {
      latest = new Tally(Definition.first(dataset, false), (Request.Deliver) request);
      return latest;
    }
  }

  private static final class Tally implements BatchSink.Batch, RowHandler {
    private final UUID id = UUID.randomUUID();
    private final Definition definition;
    private final Request.Deliver request;
    private final Normalizer normalizer;
    private final boolean wholeTable;
    private final SeenKeys keys = new SeenKeys();
    private final List<Reject> problems = new ArrayList<>();
    private final List<List<String>> rows = new ArrayList<>();
    private Trailer trailer = Trailer.NONE;
    private long good;
    private long rejected;
    private long warnings;

    Tally(Definition definition, Request.Deliver request) {
      this.definition = definition;
      this.request = request;
      normalizer = new Normalizer(definition, request.settings(), request.source().layout());
      wholeTable = definition.mode() == Mode.REPLACE;
    }

    Result result() {
      Optional<String> refusal = Optional.empty();
      if (rejected > request.maxErrors()) {
        refusal =
            Optional.of(request.describeBadRows(rejected, good + rejected + trailer.filtered()));
      } else if (wholeTable && good + (definition.keyed() ? rejected : 0) == 0) {
        refusal = Optional.of(Request.Deliver.EMPTY);
      }
      return new Result(
          refusal,
          good,
          trailer.filtered(),
          rejected,
          warnings,
          List.copyOf(problems),
          trailer.notes(),
          List.copyOf(rows));
    }

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public void chunk(byte[] chunk) {
      normalizer.normalize(chunk, this);
    }

    @Override
    public void end(Trailer end) {
      trailer = end;
    }

    @Override
    public void close() {}

    @Override
    public void accept(long line, Instruction instruction, long timeMicros, ByteWriter row) {
      if (wholeTable && definition.keyed() && repeatsKey(line, cells(row))) {
        return;
      }
      if (good++ < SHOWN_ROWS) {
        rows.add(cells(row).stream().map(Tally::shown).toList());
      }
    }

    @Override
    public void reject(Reject reject, Optional<ByteWriter> key) {
      rejected++;
      keep(reject);
    }

    @Override
    public void warn(Reject warning) {
      warnings++;
      keep(warning);
    }

    /** Rejects a row whose key came before with other values. */
    private boolean repeatsKey(long line, List<String> cells) {
      String key = definition.key().stream().map(cells::get).collect(joining(", "));
      long values =
          SeenKeys.hash(
              IntStream.range(0, cells.size())
                  .mapToObj(id -> comparable(id, cells.get(id)))
                  .collect(joining("\t")));
      String exact = definition.key().stream().map(cells::get).collect(joining("\t"));
      long first = keys.put(exact, values).orElse(values);
      if (first != values) {
        keys.put(exact, first);
        reject(
            new Reject(
                line,
                Optional.empty(),
                RejectCode.DUPLICATE_KEY,
                "An earlier row has the key "
                    + Excerpt.of(key)
                    + " with other values; is mutation_key the whole key?",
                String.join("\t", cells)),
            Optional.empty());
      }
      return first != values;
    }

    /** Postgres holds 1.50 equal to 1.5. */
    private String comparable(int field, String cell) {
      return definition.fields().get(field).type().kind() == ColumnType.Kind.NUMERIC
              && cell.contains(".")
          ? StringUtils.stripEnd(StringUtils.stripEnd(cell, "0"), ".")
          : cell;
    }

    private void keep(Reject problem) {
      if (problems.size() < SHOWN_PROBLEMS) {
        problems.add(problem);
      }
    }

    private static List<String> cells(ByteWriter row) {
      return List.of(new String(row.array(), 0, row.size(), UTF_8).split("\t", -1));
    }

    private static String shown(String cell) {
      byte[] bytes = cell.getBytes(UTF_8);
      return cell.equals(CopyText.NULL) || cell.equals("\\U")
          ? ""
          : new String(CopyText.unescape(bytes, 0, bytes.length), UTF_8);
    }
  }
}
