package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.ReadSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class PackingTest {
  private static final String ONE = "mode: append, columns: {a: text}";

  @Test
  void takesTheOneDataFileOfAZipInItsOwnFormat() throws IOException {
    Reading reading =
        Reading.of(
            ONE,
            "stdin",
            zip("README.txt", "Hello", "__MACOSX/._d.jsonl", "x", "in/d.jsonl", "{\"a\":\"x\"}"));

    assertThat(reading.rows()).containsExactly(List.of("x"));
    assertThat(reading.notes())
        .containsExactly("Files of the zip that are not loaded: 'README.txt'.");
  }

  @Test
  void asksWhichOfSeveralFilesIsMeant() throws IOException {
    byte[] zip = zip("x/north.csv", "a\n1", "x/south.csv", "a\n2");

    assertThatThrownBy(() -> Reading.of(ONE, "f.zip", zip))
        .hasMessageContainingAll("read.member", "x/south.csv");
    assertThat(Reading.of(ONE + ", read: {member: 's*.csv'}", "f.zip", zip).rows())
        .containsExactly(List.of("2"));
    assertThatThrownBy(() -> Reading.of(ONE, "f.zip", zip())).hasMessageContaining("holds no file");
  }

  @Test
  void givesTheSameDigestHoweverAFileIsPacked() throws IOException {
    assertThat(digest(zip("f.csv", "a\n1"))).isEqualTo(digest("a\n1".getBytes(UTF_8)));
  }

  @Test
  void neverGivesOtherRowsForADamagedZip() throws IOException {
    byte[] whole = zip("f.csv", "a\nfirst\nsecond\n");
    int refused = 0;
    for (int at = 4; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x10;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        try {
          assertThat(Reading.of(ONE, "f.zip", damaged).rows())
              .containsExactly(List.of("first"), List.of("second"));
        } catch (RefusedException | IOException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(whole.length);
  }

  @Test
  void refusesWhatUnpacksPastTheLimit() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(new byte[1 << 20]);
    }
    byte[] gzip = member.toString(ISO_8859_1).repeat(101).getBytes(ISO_8859_1);

    assertThatThrownBy(() -> digest(gzip)).hasMessageContaining("read.max_expansion");
    assertThatThrownBy(() -> digest(declaring(1 << 30))).hasMessageContaining("read.max_expansion");
    assertThatThrownBy(() -> digest(declaring(1)))
        .hasMessageContaining("size or checksum is wrong");
  }

  /** Returns a zip whose directory gives its file another size. */
  private static byte[] declaring(int size) throws IOException {
    byte[] zip = zip("f.csv", "a\n1\n");
    int directory = new String(zip, ISO_8859_1).indexOf("PK\1\2");
    return ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(directory + 24, size).array();
  }

  private static String digest(byte[] stored) throws IOException {
    try (Unpacked file = Unpacked.of(new ByteArrayInputStream(stored), "f", ReadSettings.DEFAULT)) {
      return file.digest();
    }
  }

  static byte[] zip(String... namesAndContents) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (int i = 0; i < namesAndContents.length; i += 2) {
        out.putNextEntry(new ZipEntry(namesAndContents[i]));
        out.write(namesAndContents[i + 1].getBytes(ISO_8859_1));
      }
    }
    return packed.toByteArray();
  }
}
