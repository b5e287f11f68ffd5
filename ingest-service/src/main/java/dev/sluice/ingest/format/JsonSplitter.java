package dev.sluice.ingest.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.Projection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a dataset's columns from JSON objects and GeoJSON features. */
final class JsonSplitter implements RecordSplitter {
  private static final int MAX_NOTED_FIELDS = 1000;

  private final String file;
  private final Format format;
  private final List<Wanted> wanted;
  private final Layout layout;
  private final Exclusion exclusion;
  private final BitSet seen = new BitSet();
  private final Set<String> fields = new LinkedHashSet<>();
  private final Set<String> usedFields = new HashSet<>();

  /** Records mostly have the fields of the one before, so its index is kept. */
  private FieldNames recentNames = new FieldNames(List.of());

  /** For such a record, where each wanted value stands; null unless each is a member or absent. */
  private int @Nullable [] recentPlaces;

  private boolean searched;
  private long firstLine;
  private final Features features;

  /** The system of the geometries that name none, unless that is WGS 84. */
  private Optional<JsonPart> crs = Optional.empty();

  JsonSplitter(String file, Format format, Dataset dataset) {
    this.file = file;
    this.format = format;
    this.features = new Features(format);
    this.wanted = Wanted.by(dataset);
    this.exclusion = new Exclusion(dataset.exclude());
    int columns = dataset.columns().size();
    this.layout =
        new Layout(
            format,
            wanted.stream().map(Wanted::name).toList(),
            IntStream.range(0, columns).boxed().toList(),
            wanted.size() > columns ? columns : Layout.LACKING,
            ",");
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public void write(long line, String record, RawRowWriter out) throws IOException {
    write(line, record, null, out);
  }

  /** Takes the record's members too, if they have been read already. */
  void write(long line, String record, @Nullable Members known, RawRowWriter out)
      throws IOException {
    try {
      JsonPart whole = new JsonPart(JsonToken.START_OBJECT, record);
      JsonPart kept = exclusion.cut(whole);
      if (crs.isPresent() && readsGeometry()) {
        // The record keeps it, for a replay.
        kept = Crs.handDown(crs.get(), kept);
      }
      Members members = known != null && kept.equals(whole) ? known : kept.members();
      if (writeLikeTheLast(line, kept, members, out)) {
        return;
      }
      List<Optional<JsonPart>> cells = cells(line, kept, members);
      out.begin(line);
      cells.forEach(cell -> cell.ifPresentOrElse(part -> part.write(out), out::absent));
      out.end(kept.text());
    } catch (JsonProcessingException e) {
      reject(line, "The record is not a JSON object: " + JsonPart.describe(e), record, out);
    } catch (BadRecord e) {
      reject(line, requireNonNull(e.getMessage()), record, out);
    }
  }

  @Override
  public void finish() {
    finish("");
  }

  /** Refuses the file, with the given advice too, if none of its records had a needed column. */
  void finish(String advice) {
    List<Wanted> lacking = seen.isEmpty() ? wanted : lacking();
    if (firstLine > 0 && !lacking.isEmpty()) {
      throw Messages.refusal(
          file, firstLine, "the records have " + Wanted.describeLack(lacking, fields) + advice);
    }
  }

  /** Takes the EPSG code of the geometries that follow. */
  void assumeCrs(int code) {
    crs = code == Projection.WGS_84 ? Optional.empty() : Optional.of(Crs.of(code));
  }

  /** Returns the fields that the records have had so far. */
  List<String> fields() {
    return List.copyOf(fields);
  }

  Features features() {
    return features;
  }

  boolean readsGeometry() {
    return format == Format.GEOJSON || wanted.stream().anyMatch(Wanted::geometry);
  }

  @Override
  public List<String> notes() {
    List<String> unused = fields.stream().filter(field -> !usedFields.contains(field)).toList();
    return Stream.of(Messages.notLoaded(unused), exclusion.notes(), features.notes())
        .<String>flatMap(Collection::stream)
        .toList();
  }

  /** Returns the fields of the last record that no column has taken so far. */
  List<String> unused() {
    return usedFields.size() == fields.size()
        ? List.of()
        : recentNames.names().stream()
            .filter(name -> fields.contains(name) && !usedFields.contains(name))
            .toList();
  }

  private List<Wanted> lacking() {
    return IntStream.range(0, wanted.size())
        .filter(i -> !seen.get(i))
        .mapToObj(wanted::get)
        .filter(Wanted::needed)
        .toList();
  }

  /** Saves the search for a record that has the fields of the one before, and no broken text. */
  private boolean writeLikeTheLast(long line, JsonPart record, Members members, RawRowWriter out) {
    int[] places = recentPlaces;
    if (places == null
        || !recentNames.names().equals(members.names())
        || (record.text().contains("\\u")
            && members.values().stream().anyMatch(JsonPart::hasBrokenCharacter))) {
      return false;
    }
    out.begin(line);
    for (int place : places) {
      if (place < 0) {
        out.absent();
      } else {
        members.values().get(place).write(out);
      }
    }
    out.end(record.text());
    return true;
  }

  /** Returns the places of the wanted values, if the names alone decide them. */
  private int @Nullable [] places(FieldNames names) {
    if (readsGeometry()
        || names.hasExactly("geometry")
        || wanted.stream()
            .flatMap(one -> one.fields().stream())
            .anyMatch(path -> path.indexOf('.') > 0 && !names.hasExactly(path))) {
      return null;
    }
    return wanted.stream()
        .map(names::find)
        .mapToInt(found -> found.isEmpty() ? -1 : found.get(0))
        .toArray();
  }

  private List<Optional<JsonPart>> cells(long line, JsonPart record, Members members)
      throws IOException, BadRecord {
    Optional<Members> feature = features.of(record, members);
    Members own = feature.isPresent() ? Features.properties(feature.get()) : members;
    boolean repeated = recentNames.names().equals(own.names());
    if (!repeated) {
      recentNames = new FieldNames(own.names());
      recentPlaces = null;
      searched = false;
      own.names().forEach(this::noteField);
    }
    feature.ifPresent(
        frame ->
            frame.names().stream()
                .filter(name -> !Features.FRAME.contains(name))
                .forEach(this::noteField));
    firstLine = firstLine == 0 ? line : firstLine;
    List<Optional<JsonPart>> cells = new ArrayList<>(wanted.size());
    for (Wanted one : wanted) {
      Optional<JsonPart> cell = find(one, recentNames, own);
      if (cell.isEmpty() && feature.isPresent()) {
        cell = findInFeature(one, feature.get());
      }
      if (cell.isPresent()) {
        seen.set(cells.size());
        cell = Optional.of(one.geometry() ? placed(cell.get(), members) : checked(one, cell.get()));
      }
      cells.add(cell);
    }
    if (repeated && !searched && feature.isEmpty()) {
      recentPlaces = places(recentNames);
      searched = true;
    }
    return cells;
  }

  private Optional<JsonPart> findInFeature(Wanted one, Members feature)
      throws IOException, BadRecord {
    // A column named 'type' means a property, never the word Feature.
    boolean meansProperty =
        format == Format.GEOJSON && one.fields().stream().anyMatch("type"::equalsIgnoreCase);
    Optional<JsonPart> cell =
        meansProperty ? Optional.empty() : find(one, new FieldNames(feature.names()), feature);
    if (cell.isEmpty() && one.geometry()) {
      usedFields.add("geometry");
      return feature.get("geometry");
    }
    return cell;
  }

  private Optional<JsonPart> find(Wanted one, FieldNames names, Members members)
      throws IOException, BadRecord {
    for (String path : one.fields()) {
      Optional<JsonPart> cell = follow(one, path, names, members);
      if (cell.isPresent()) {
        return cell;
      }
    }
    return Optional.empty();
  }

  /** A field of exactly that name comes first, then the dotted path, then a name spelled alike. */
  private Optional<JsonPart> follow(Wanted one, String path, FieldNames names, Members members)
      throws IOException, BadRecord {
    int dot = path.indexOf('.');
    if (dot > 0 && !names.hasExactly(path)) {
      Optional<JsonPart> parent =
          member(one, names.find(path.substring(0, dot), Set.of()), names, members);
      if (parent.isPresent()) {
        Members inner = parent.get().members();
        return parent.get().isNull()
            ? parent
            : follow(one, path.substring(dot + 1), new FieldNames(inner.names()), inner);
      }
    }
    return member(one, names.find(path, one.rivals()), names, members);
  }

  private Optional<JsonPart> member(
      Wanted one, List<Integer> positions, FieldNames names, Members members) throws BadRecord {
    if (positions.isEmpty()) {
      return Optional.empty();
    }
    if (positions.size() > 1) {
      throw new BadRecord("The " + names.describeAmbiguity(one, positions));
    }
    String name = members.names().get(positions.get(0));
    if (fields.contains(name)) {
      usedFields.add(name);
    }
    return Optional.of(members.values().get(positions.get(0)));
  }

  /** Returns a geometry with the system that its record names. */
  private JsonPart placed(JsonPart geometry, Members record) throws IOException {
    Optional<JsonPart> named = record.get("crs").filter(JsonPart::isObject).or(() -> crs);
    return named.isPresent() ? Crs.handDown(named.get(), geometry) : geometry;
  }

  private static JsonPart checked(Wanted one, JsonPart cell) throws BadRecord {
    if (cell.hasBrokenCharacter()) {
      throw new BadRecord(
          "The text for '"
              + one.name()
              + "' escapes half of a surrogate pair, which is no character");
    }
    return cell;
  }

  private void noteField(String name) {
    if (fields.size() < MAX_NOTED_FIELDS) {
      fields.add(name);
    }
  }

  private void reject(long line, String message, String record, RawRowWriter out) {
    out.begin(line);
    out.endUnreadable(RejectCode.MALFORMED, message, exclusion.withhold(record));
  }
}
