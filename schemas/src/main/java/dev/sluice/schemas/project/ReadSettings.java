package dev.sluice.schemas.project;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How a file is read: the {@code read} settings of a delivery's entry over those of its dataset.
 *
 * @param format empty to go by the file's extension
 * @param delimiter empty to take the one that splits the header into the dataset's columns
 * @param fields the names of a table's fields in their order, in place of its header; or empty
 * @param encoding the name of a character set
 * @param decimal the decimal sign, if the project names one
 * @param nulls cells that mean NULL
 * @param strip false to keep the spaces around text in every column
 * @param records the path of the array to unpack in a JSON document
 * @param pattern for logs: {@code common}, {@code combined} or a regular expression
 * @param sheet the name of a workbook's sheet, or its number from 1
 * @param member the name or pattern of the file to take from a zip
 * @param crs the EPSG code of the geometries in JSON that name none themselves
 * @param select fields, each with the values that a row must have one of
 * @param maxRows after how many rows reading stops
 * @param maxExpansion how many times its packed size a large file may take when unpacked
 * @param warnings false to leave the rules that only warn unchecked
 * @param instruction false if the rows have no instruction, and are all upserts
 * @param pad whether a CSV row may lack its last fields
 * @param skip fields, each with the values that filter a row out
 */
public record ReadSettings(
    Optional<Format> format,
    Optional<String> delimiter,
    boolean header,
    List<String> fields,
    String encoding,
    Optional<String> decimal,
    List<String> nulls,
    boolean strip,
    Optional<String> records,
    Optional<String> pattern,
    Optional<String> sheet,
    Optional<String> member,
    Optional<Integer> crs,
    Map<String, List<String>> select,
    Optional<Long> maxRows,
    long maxExpansion,
    long maxErrors,
    DeleteLimit maxDeletes,
    boolean warnings,
    boolean instruction,
    boolean pad,
    Map<String, List<String>> skip) {

  public static final ReadSettings DEFAULT = new Draft().settings();

  /** The kinds of file that Sluice reads. */
  public enum Format {
    CSV,
    JSON,
    JSONL,
    GEOJSON,
    XLSX,
    LOG;

    public boolean isJson() {
      return this == JSON || this == JSONL || this == GEOJSON;
    }
  }

  /** Settings in the making. They start at their defaults. */
  public static final class Draft {
    public Optional<Format> format = Optional.empty();
    public Optional<String> delimiter = Optional.empty();
    public boolean header = true;
    public List<String> fields = List.of();
    public String encoding = "UTF-8";
    public Optional<String> decimal = Optional.empty();
    public List<String> nulls = List.of();
    public boolean strip = true;
    public Optional<String> records = Optional.empty();
    public Optional<String> pattern = Optional.empty();
    public Optional<String> sheet = Optional.empty();
    public Optional<String> member = Optional.empty();
    public Optional<Integer> crs = Optional.empty();
    public Map<String, List<String>> select = Map.of();
    public Optional<Long> maxRows = Optional.empty();
    public long maxExpansion = 200;
    public long maxErrors;
    public DeleteLimit maxDeletes = DeleteLimit.DEFAULT;
    public boolean warnings = true;
    public boolean instruction = true;
    public boolean pad;
    public Map<String, List<String>> skip = Map.of();

    private ReadSettings settings() {
      return new ReadSettings(
          format,
          delimiter,
          header,
          fields,
          encoding,
          decimal,
          nulls,
          strip,
          records,
          pattern,
          sheet,
          member,
          crs,
          select,
          maxRows,
          maxExpansion,
          maxErrors,
          maxDeletes,
          warnings,
          instruction,
          pad,
          skip);
    }
  }

  /** Returns these settings with some changed. */
  public ReadSettings with(Consumer<Draft> changes) {
    Draft draft = limits();
    draft.format = format;
    draft.delimiter = delimiter;
    draft.header = header;
    draft.fields = fields;
    draft.encoding = encoding;
    draft.decimal = decimal;
    draft.nulls = nulls;
    draft.strip = strip;
    draft.records = records;
    draft.pattern = pattern;
    draft.sheet = sheet;
    draft.member = member;
    draft.crs = crs;
    draft.pad = pad;
    changes.accept(draft);
    return draft.settings();
  }

  /** Returns the settings for a query's rows, which arrive as JSON Lines and need no cleaning. */
  public ReadSettings forQuery() {
    Draft draft = limits();
    draft.format = Optional.of(Format.JSONL);
    draft.strip = false;
    return draft.settings();
  }

  /** Returns a draft with those settings that say nothing on how a file is spelled. */
  private Draft limits() {
    Draft draft = new Draft();
    draft.select = select;
    draft.maxRows = maxRows;
    draft.maxExpansion = maxExpansion;
    draft.maxErrors = maxErrors;
    draft.maxDeletes = maxDeletes;
    draft.warnings = warnings;
    draft.instruction = instruction;
    draft.skip = skip;
    return draft;
  }
}
