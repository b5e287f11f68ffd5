package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.project.Dataset;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure of what the bytes come from is no bad row, even if it passes. */
class FailingInputTest {
  private static final int ROWS = 20_000;

  @ParameterizedTest
  @ValueSource(strings = {"f.csv", "f.csv.gz", "f.jsonl", "f.json", "f.log"})
  void theFailureEndsTheReading(String name) throws IOException {
    Dataset dataset =
        Reading.dataset(
            "mode: append, columns: {a: text, b: text}"
                + (name.endsWith(".log") ? ", read: {pattern: '(?<a>.*) (?<b>.*)'}" : ""));
    byte[] file = content(name);
    assertThat(Reading.of(dataset, name, new ByteArrayInputStream(file)).rows()).hasSize(ROWS);

    for (int offset : List.of(0, file.length / 2, file.length - 1, file.length)) {
      RuntimeException unchecked = new IllegalStateException("gone");
      Error error = new OutOfMemoryError("gone");
      for (Throwable failure : List.of(unchecked, error)) {
        assertThatThrownBy(() -> Reading.of(dataset, name, failingOnce(file, offset, failure)))
            .isSameAs(failure);
      }
      assertThatThrownBy(
              () -> Reading.of(dataset, name, failingOnce(file, offset, new IOException("gone"))))
          .hasMessageContaining("gone");
    }
  }

  private static byte[] content(String name) throws IOException {
    String object = "{\"a\": \"%d\", \"b\": \"some text\"}";
    String text =
        switch (name) {
          case "f.jsonl" -> rows(object, "\n");
          case "f.json" -> "[" + rows(object, ",\n") + "]";
          case "f.log" -> rows("%d text", "\n");
          default -> "a,b\n" + rows("%d,some text", "\n");
        };
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
      out.write(text.getBytes(UTF_8));
    }
    return file.toByteArray();
  }

  private static String rows(String format, String separator) {
    return IntStream.range(0, ROWS).mapToObj(format::formatted).collect(joining(separator));
  }

  private static InputStream failingOnce(byte[] file, int offset, Throwable failure) {
    InputStream gap =
        new InputStream() {
          private boolean failed;

          @Override
          public int read() throws IOException {
            if (failed) {
              return -1;
            }
            failed = true;
            if (failure instanceof IOException checked) {
              throw checked;
            }
            if (failure instanceof Error error) {
              throw error;
            }
            throw (RuntimeException) failure;
          }

          @Override
          public int read(byte[] target, int from, int length) throws IOException {
            return read();
          }
        };
    return new SequenceInputStream(
        new SequenceInputStream(new ByteArrayInputStream(file, 0, offset), gap),
        new ByteArrayInputStream(file, offset, file.length - offset));
  }
}
