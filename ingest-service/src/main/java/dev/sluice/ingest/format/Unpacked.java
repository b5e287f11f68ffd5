package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.project.ReadSettings;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/** A file without its packing: the content of a gzip, one member of a zip, or the file as it is. */
public final class Unpacked implements Closeable {
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};
  private static final byte[] ZIP_MAGIC = {'P', 'K', 3, 4};
  private static final byte[] EMPTY_ZIP_MAGIC = {'P', 'K', 5, 6};
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int PEEK_BYTES = 4096;

  private final String name;
  private final boolean workbook;
  private final List<String> notes;
  private final Closeable source;
  private final MessageDigest digest = DigestUtils.getSha256Digest();
  private final BufferedInputStream content;
  private final InputStream plain;

  private Unpacked(
      String name, InputStream content, boolean workbook, List<String> notes, Closeable source) {
    this.name = name;
    this.workbook = workbook;
    this.notes = notes;
    this.source = source;
    this.content = new BufferedInputStream(content, PEEK_BYTES);
    this.plain = new DigestInputStream(this.content, digest);
  }

  /**
   * Knows the packing by the first bytes. Closing the result leaves {@code stored} to its owner.
   */
  public static Unpacked of(InputStream stored, String name, ReadSettings read) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stored, BUFFER_BYTES);
    Expansion limit = new Expansion(read.maxExpansion());
    if (startsWith(in, ZIP_MAGIC) || startsWith(in, EMPTY_ZIP_MAGIC)) {
      return fromZip(Zip.copy(in, name, limit), name, read);
    }
    InputStream content = startsWith(in, GZIP_MAGIC) ? new GzipInput(in, limit) : in;
    return new Unpacked(name, content, false, List.of(), content);
  }

  private static Unpacked fromZip(Zip zip, String name, ReadSettings read) throws IOException {
    try {
      if (zip.isWorkbook()) {
        return new Unpacked(name, zip.whole(), true, List.of(), zip);
      }
      String member = zip.choose(read.member());
      List<String> others = zip.members().stream().filter(other -> !other.equals(member)).toList();
      return new Unpacked(
          name + "/" + member,
          zip.open(member),
          false,
          others.isEmpty()
              ? List.of()
              : List.of("Files of the zip that are not loaded: " + Messages.list(others) + "."),
          zip);
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    } finally {
      zip.unlink();
    }
  }

  /** Returns the file's name, and after a slash that of its member. */
  public String name() {
    return name;
  }

  /** Reads what is left, and returns the SHA-256 of the content, which packing does not change. */
  public String digest() throws IOException {
    plain.transferTo(OutputStream.nullOutputStream());
    return HexFormat.of().formatHex(digest.digest());
  }

  /** A parser closes its input at the end, before the digest has been taken. */
  InputStream plain() {
    return CloseShieldInputStream.wrap(plain);
  }

  /** Returns the first bytes, each as a character, and leaves them to be read. */
  String peek() throws IOException {
    content.mark(PEEK_BYTES);
    try {
      return new String(content.readNBytes(PEEK_BYTES), ISO_8859_1);
    } catch (DamagedInputException e) {
      throw Messages.refusal(name, requireNonNull(e.getMessage()));
    } finally {
      content.reset();
    }
  }

  boolean isWorkbook() {
    return workbook;
  }

  List<String> notes() {
    return notes;
  }

  @Override
  public void close() throws IOException {
    try (source) {
      plain.close();
    }
  }

  private static boolean startsWith(BufferedInputStream in, byte[] magic) throws IOException {
    in.mark(magic.length);
    boolean found = Arrays.equals(in.readNBytes(magic.length), magic);
    in.reset();
    return found;
  }
}
