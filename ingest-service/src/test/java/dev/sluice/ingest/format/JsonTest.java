package dev.sluice.ingest.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.Reject;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static final String PLAIN = "mode: append, columns: {id: numeric, name: text}";
  private static final String SHAPES =
      "mode: append, columns: {id: text, name: text, shape: geometry}";
  private static final String POINT = "{'type':'Point','coordinates':[1.10,2]}";
  private static final String FEATURE =
      "{'type':'Feature','id':'f','properties':{'Name':'a'},'geometry':" + POINT + "}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      f.json | | [{'id':1.10,'name':'a'}]
      f.json | | {'NAME':'a','Id':1.10,'more':[{}]}
      f.json | records: data.rows | {'rows':[1],'data':{'n':{},'rows':[{'id':1.10,'name':'a'}]},'z':1}
      f.json | records: 1.features | [{'features':[1]},{'features':[{'id':1.10,'name':'a'}]}]
      f.NDJSON.gz | | {'id':1.10,'name':'a'}
      """)
  void findsTheRecords(String name, String read, String json) throws IOException {
    Reading reading = read(PLAIN + ", read: {" + Objects.toString(read, "") + "}", name, json);

    assertThat(reading.rejects()).isEmpty();
    assertThat(reading.rows()).containsExactly(List.of("json:1.10", "a"));
  }

  @Test
  void followsPathsAndKeepsAbsentApartFromNull() throws IOException {
    String settings =
        "mode: mutation, mutation_key: id, instruction: op, columns: {id: text, v: {type: jsonb, from: [a.b.0, c]}}";
    String lines =
        """
        {'id':'1','op':'x','a':{'B':[{'k': 1e400}]}}
        {'id':'2','a':null}
        {'id':'3','a':{},'other':1}
        {'id':'4','c':true}
        {'id':'5','a.b.0':'flat'}
        """;

    Reading reading = read(settings, "f.jsonl", lines);

    assertThat(reading.rows())
        .extracting(row -> row.get(1))
        .containsExactly("json:{\"k\": 1e400}", Reading.NULL, Reading.ABSENT, "json:true", "flat");
    assertThat(reading.notes()).containsExactly("Fields that are not loaded: 'other'.");
  }

  @Test
  void readsARecordAlikeWhateverCameBeforeIt() throws IOException {
    List<String> records =
        List.of(
            "{'id':1,'name':'a'}",
            "{'name':'b','id':2}",
            "{'id':3,'name':'\\ud83d'}",
            "{'id':4,'name':'\\u00e9'}",
            "{'id':5,'name':null,'Name':'c'}",
            "{'ID':6,'Id':7}",
            "{'id':8}",
            "{'type':'Feature','properties':{'id':9,'name':'d'},'geometry':null}",
            "{'type':'thing','properties':{'id':10},'geometry':null}");
    String settings =
        "mode: append, columns: {id: {type: numeric, optional: true}, name: {type: text, optional: true}, type: {type: text, optional: true}}";
    String first = "{'id':0}\n";

    for (String before : records) {
      for (String record : records) {
        Reading earlier = read(settings, "f.jsonl", first + (before + "\n").repeat(3));
        Reading alone = read(settings, "f.jsonl", first + record);
        Reading both = read(settings, "f.jsonl", first + (before + "\n").repeat(3) + record);

        assertThat(both.rows().subList(earlier.rows().size(), both.rows().size()))
            .as("%s after %s", record, before)
            .isEqualTo(alone.rows().subList(1, alone.rows().size()));
      }
    }
  }

  @Test
  void keepsTextAndLinesAcrossBuffers() throws IOException {
    List<String> names = new Random(2).ints(3000, 0, 300).mapToObj("é😀"::repeat).toList();
    String json =
        names.stream()
            .map(name -> "{'id':[1, {}],\r\n'name':'" + name + "'}")
            .collect(joining(",\n", "[", "]"));

    Reading reading = read(PLAIN, "f.json", json);

    assertThat(reading.rows())
        .isEqualTo(names.stream().map(name -> List.of("json:[1, {}]", name)).toList());
    assertThat(reading.lines())
        .isEqualTo(LongStream.range(0, 3000).map(i -> 2 * i + 1).boxed().toList());
  }

  @Test
  void rejectsBadLinesAndReplaysThem() throws IOException {
    List<String> bad =
        List.of("{'id':", "[1]", "{'id':1} {}", "{'id':1,'id':2}", "{'id':1,'name':'\\ud800'}");
    Reading reading = read(PLAIN, "f.jsonl", String.join("\n", bad) + "\n\n{'id':1,'name':'a'}");
    Dataset today = Reading.dataset("mode: append, columns: {id: text}");

    assertThat(reading.lines()).containsExactly(7L);
    assertThat(reading.rejects())
        .extracting(Reject::raw)
        .isEqualTo(bad.stream().map(JsonTest::json).toList());
    assertThat(
            Reading.of(Formats.reopen(reading.layout(), reading.rejects(), today, today.read()))
                .lines())
        .containsExactly(5L);
  }

  @Test
  void rejectsItemsThatAreNoObjects() throws IOException {
    assertThat(read(PLAIN, "f.json", "[null,\n'{}',\n[1]]").rejects())
        .extracting(Reject::line, Reject::raw)
        .containsExactly(tuple(1L, "null"), tuple(2L, "\"{}\""), tuple(3L, "[1]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      | {'n':1,'data':{'rows':[{'id':1,'name':'a'}]}} | set read.records to 'data.rows'
      | [{'features':[{'id':1,'name':'a'}]}] | set read.records to '0.features'
      records: row | {'rows':[{'id':1}]} | nothing at read.records 'row'; to read the array in the document, set read.records to 'rows'
      records: n | {'n':1} | expected an array
      | [{'id':1,'nam':'a'},{'id':2}] | no field for 'name'. The fields are: 'id', 'nam'
      | [{'id':1,'name':'a'} | not valid JSON
      | [{'id':1,'name':'a'}] x | not valid JSON
      """)
  void refusesADocumentThatDoesNotFit(String read, String json, String reason) {
    assertThatThrownBy(
            () -> read(PLAIN + ", read: {" + Objects.toString(read, "") + "}", "f.json", json))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("f.json, line 1", reason);
  }

  @Test
  void refusesAnEndlessRecordAtTheLimit() {
    assertThatThrownBy(
            () ->
                Reading.of(Reading.dataset(PLAIN), "f.json", Reading.endless("[\n{\"id\":\"", 'x')))
        .hasMessageContaining("line 2: the record is larger than the limit of 16 MiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      f.geojson | @
      f.geojson | {'features':[@],'type':'FeatureCollection','crs':{'properties':{'name':'urn:ogc:def:crs:OGC:1.3:CRS84'}}}
      f.json | {'type':'FeatureCollection','crs':null,'features':[@]}
      f.jsonl | @
      """)
  void readsPropertiesIdAndGeometryOfFeatures(String name, String json) throws IOException {
    Reading reading = read(SHAPES, name, json.replace("@", FEATURE));

    assertThat(reading.rows()).containsExactly(List.of("f", "a", "json:" + json(POINT)));
    assertThat(reading.notes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{#,'features':[@]}",
        "{'features':[{'type':'Feature',#,'geometry':{'type':'Point'}}]}",
        "{'features':[{'type':'Feature','geometry':{'type':'Point',#}}]}",
        "{'type':'Point','coordinates':[1,2],#}"
      })
  void handsAnotherCrsDownToTheGeometry(String json) throws IOException {
    String document =
        json.replace("@", FEATURE).replace("#", "'crs':{'properties':{'name':'EPSG:25833'}}");
    String settings = "mode: append, columns: {shape: geometry}";

    assertThat(read(settings, "f.geojson", document).rows().get(0).get(0))
        .containsOnlyOnce("EPSG:25833");
  }

  @Test
  void refusesACrsThatIsUnknownOrChanges() {
    String document = "{'crs':'EPSG:%s','features':[" + FEATURE + "]}";

    assertThatThrownBy(() -> read(SHAPES, "f.geojson", document.formatted(99999)))
        .hasMessageContaining("no known EPSG system");
    assertThatThrownBy(
            () -> read(SHAPES, "f.geojson", document.formatted(25833) + document.formatted(25832)))
        .hasMessageContaining("the crs changes");
  }

  @Test
  void unpacksTheArraysInEachItem() throws IOException {
    String settings = "mode: append, columns: {a: text}, read: {records: 'orders.*.lines'}";

    assertThat(
            read(
                    settings,
                    "f.json",
                    "{'orders':[{'lines':[{'a':'x'},{'a':'y'}]},{'n':1},{'lines':[{'a':'z'}]}]}")
                .rows())
        .containsExactly(List.of("x"), List.of("y"), List.of("z"));
  }

  private static Reading read(String settings, String name, String content) throws IOException {
    return Reading.of(settings, name, json(content));
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
