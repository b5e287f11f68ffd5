package dev.sluice.ingest.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.Projection;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The records of a JSON or GeoJSON document. What stands at {@code read.records}, or else at the
 * top, is an array of records, a feature collection, or one record.
 */
final class JsonSource implements RowSource {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final String EACH = "*";

  /** An object that is one record, unless it turns out to be a feature collection. */
  private static final class OpenObject {
    final long offset;
    final long line;
    boolean collection;
    boolean hasFeatures;
    Optional<String> type = Optional.empty();

    OpenObject(long offset, long line) {
      this.offset = offset;
      this.line = line;
    }
  }

  private final String file;
  private final List<String> route;
  private final JsonSplitter splitter;
  private final Recorder recorder;
  private final JsonParser parser;
  private @Nullable OpenObject object;
  private boolean inArray;
  private boolean hasContent;
  private boolean foundRecords;
  private long recordLine = 1;
  private boolean hasRows;
  private int crs;
  private boolean crsIsKnown;

  /** The path of an array that was passed over: what {@code read.records} may have meant. */
  private @Nullable String otherArray;

  private int otherArrayLength;

  JsonSource(String file, Reader text, ReadSettings read, JsonSplitter splitter)
      throws IOException {
    this.file = file;
    this.route = read.records().map(path -> List.of(path.split("\\.", -1))).orElse(List.of());
    this.splitter = splitter;
    this.crs = read.crs().orElse(Projection.WGS_84);
    this.crsIsKnown = read.crs().isPresent();
    this.recorder = new Recorder(text, this::tooLarge);
    this.parser = JsonPart.FACTORY.createParser(recorder);
  }

  @Override
  public Layout layout() {
    return splitter.layout();
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    try {
      for (JsonToken token = parser.nextValue(); token != null; token = parser.nextValue()) {
        hasContent = true;
        if (inArray ? readItem(token, out) : seekRecords(token, out)) {
          hasRows = true;
          return true;
        }
      }
    } catch (JsonProcessingException e) {
      throw refusal(
          "the file is not valid JSON: "
              + JsonPart.describe(e)
              + ". Mend it, or check read.format");
    } catch (DamagedInputException e) {
      throw e.at(file, line());
    }
    finish();
    return false;
  }

  @Override
  public List<String> notes() {
    return splitter.notes();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  Optional<String> otherArray() {
    return Optional.ofNullable(otherArray);
  }

  private boolean readItem(JsonToken token, RawRowWriter out) throws IOException {
    if (token == JsonToken.END_ARRAY) {
      inArray = false;
      return false;
    }
    recordLine = line();
    if (token.isStructStart()) {
      long start = offset() - 1;
      recorder.start(start);
      passOver();
      splitter.write(recordLine, recorder.text(start, offset()), out);
      recorder.stop();
    } else {
      String text = parser.getText();
      splitter.write(recordLine, token == JsonToken.VALUE_STRING ? Json.write(text) : text, out);
    }
    return true;
  }

  /** Takes a step outside an array of records, and returns whether that wrote a row. */
  private boolean seekRecords(JsonToken token, RawRowWriter out) throws IOException {
    if (token.isStructEnd()) {
      return object != null && closeObject(object, out);
    }
    JsonStreamContext context = parser.getParsingContext();
    JsonStreamContext parent = token.isStructStart() ? context.getParent() : context;
    int depth = parent.getNestingDepth();
    String step =
        parent.inObject() ? parent.getCurrentName() : Integer.toString(parent.getCurrentIndex());
    if (step.equals("crs")
        && splitter.readsGeometry()
        && (token == JsonToken.START_OBJECT || token == JsonToken.VALUE_STRING)) {
      long line = line();
      takeCrs(Crs.code(MAPPER.readTree(parser), file, line));
    } else if (object != null) {
      readMember(object, step, token);
    } else if (depth > 0
        && !step.equals(route.get(depth - 1))
        && !route.get(depth - 1).equals(EACH)) {
      passOver();
    } else if (depth == route.size()) {
      openRecords(token);
    }
    return false;
  }

  private void takeCrs(int code) throws LateCrsException {
    if (code != crs && route.contains(EACH)) {
      throw refusal(
          "with * in read.records, all must be in one system; set read.crs to EPSG:" + code);
    }
    if (code != crs && hasRows) {
      if (crsIsKnown) {
        throw refusal(
            "the crs changes from EPSG:%d to EPSG:%d; check read.crs, or split the file"
                .formatted(crs, code));
      }
      throw new LateCrsException(code);
    }
    crs = code;
    crsIsKnown = true;
    splitter.assumeCrs(code);
  }

  private void openRecords(JsonToken token) {
    foundRecords = true;
    recordLine = line();
    if (token == JsonToken.START_ARRAY) {
      inArray = true;
    } else if (token == JsonToken.START_OBJECT) {
      object = new OpenObject(offset() - 1, recordLine);
      recorder.start(object.offset);
    } else {
      throw refusal(
          "expected an array or an object of records here; check read.records and read.format");
    }
  }

  private void readMember(OpenObject open, String name, JsonToken token) throws IOException {
    if (name.equals("type") && token == JsonToken.VALUE_STRING) {
      open.collection = parser.getText().equalsIgnoreCase("FeatureCollection");
      open.type = Optional.of(parser.getText());
    } else if (name.equals("type") && token == JsonToken.VALUE_NULL) {
      open.type = Optional.of("null");
    } else if (name.equals("features")
        && token == JsonToken.START_ARRAY
        && (open.collection || layout().format() == Format.GEOJSON)) {
      open.hasFeatures = true;
      inArray = true;
      recorder.stop();
    } else {
      passOver();
    }
  }

  private boolean closeObject(OpenObject open, RawRowWriter out) throws IOException {
    object = null;
    if (open.hasFeatures) {
      if (open.type.isPresent() && !open.collection) {
        throw Messages.refusal(
            file,
            open.line,
            "what has features must be of the type FeatureCollection, not "
                + Messages.quote(open.type.get())
                + "; to read them all the same, set read.records to their path");
      }
      if (!open.type.equals(Optional.of("FeatureCollection"))) {
        splitter.tolerate("a collection whose type is not spelled FeatureCollection");
      }
      return false;
    }
    if (open.collection) {
      throw Messages.refusal(
          file,
          open.line,
          "found no array of features after the type FeatureCollection; if there is one, set read.format to geojson");
    }
    splitter.write(open.line, recorder.text(open.offset, offset()), out);
    recorder.stop();
    return true;
  }

  /**
   * Moves to the end of the current value. Before the first row, it notes the longest array of
   * objects that is in no other.
   */
  private void passOver() throws IOException {
    int arrayLevel = Integer.MAX_VALUE;
    for (int open = parser.currentToken().isStructStart() ? 1 : 0; open > 0; ) {
      JsonToken token = parser.nextToken();
      if (!hasRows && token == JsonToken.START_OBJECT && open <= arrayLevel) {
        JsonStreamContext parent = parser.getParsingContext().getParent();
        if (parent.inArray()) {
          arrayLevel = open;
          noteArray(parent);
        }
      }
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      arrayLevel = open < arrayLevel ? Integer.MAX_VALUE : arrayLevel;
    }
  }

  private void noteArray(JsonStreamContext array) {
    if (array.getEntryCount() > otherArrayLength) {
      otherArrayLength = array.getEntryCount();
      otherArray = array.pathAsPointer().head().toString().substring(1).replace('/', '.');
    }
  }

  private void finish() {
    if (hasContent && !foundRecords) {
      throw Messages.refusal(
          file,
          1,
          "there is nothing at read.records "
              + Messages.quote(String.join(".", route))
              + recordsHint());
    }
    splitter.finish(otherArray == null ? "" : recordsHint());
  }

  private RefusedException tooLarge() {
    return Messages.refusal(
        file, recordLine, "the record is larger than " + Messages.ROW_LIMIT + recordsHint());
  }

  private String recordsHint() {
    return otherArray == null
        ? "; read.records gives the path of the array of records"
        : "; to read the array in the document, set read.records to " + Messages.quote(otherArray);
  }

  private RefusedException refusal(String cause) {
    return Messages.refusal(file, line(), cause);
  }

  private long line() {
    return parser.currentLocation().getLineNr();
  }

  private long offset() {
    return parser.currentLocation().getCharOffset();
  }
}
