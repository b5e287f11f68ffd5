package dev.sluice.ingest.format;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** A zip, copied to a temporary file because its directory stands at its end. */
final class Zip implements Closeable {
  private static final String HIDDEN = "(?s)(.*/)?(\\.|~\\$|__MACOSX/).*";
  private static final String DATA = "(?is).*\\.(csv|tsv|json|jsonl|ndjson|geojson|xlsx|log)";

  private final String name;
  private final Path copy;
  private final ZipFile zip;
  private final Expansion limit;

  private Zip(String name, Path copy, Expansion limit) {
    this.name = name;
    this.copy = copy;
    this.limit = limit;
    try {
      zip = ZipFile.builder().setPath(copy).get();
    } catch (IOException e) {
      throw Messages.refusal(
          name, "it is no zip or xlsx file, or one that is cut off; fetch it again");
    }
  }

  static Zip copy(InputStream stored, String name, Expansion limit) throws IOException {
    Path copy = Files.createTempFile("sluice", ".zip");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        stored.transferTo(out);
      }
      return new Zip(name, copy, limit);
    } catch (IOException | RuntimeException e) {
      Files.delete(copy);
      throw e;
    }
  }

  boolean isWorkbook() {
    return zip.getEntry("[Content_Types].xml") != null
        && members().stream().anyMatch(member -> member.matches("xl/workbook.*\\.xml"));
  }

  /** Returns the names of its files, without the hidden ones. */
  List<String> members() {
    return entries().stream()
        .map(ZipArchiveEntry::getName)
        .filter(member -> !member.replaceFirst("^\\./", "").matches(HIDDEN))
        .toList();
  }

  /** Returns the one member that fits the pattern or, without one, the one that holds data. */
  String choose(Optional<String> pattern) {
    List<String> members = members();
    List<String> fitting =
        members.stream()
            .filter(
                member ->
                    pattern
                        .map(wanted -> fits(member, wanted))
                        .orElseGet(() -> members.size() == 1 || member.matches(DATA)))
            .toList();
    if (fitting.size() != 1) {
      throw Messages.refusal(
          name,
          members.isEmpty()
              ? "the zip holds no file"
              : "read.member must name exactly one of the zip's files: " + Messages.list(members));
    }
    return fitting.get(0);
  }

  InputStream open(String member) throws IOException {
    ZipArchiveEntry entry = zip.getEntry(member);
    limit.check(entry.getSize(), Files.size(copy));
    return open(entry);
  }

  /** Reads every member through, for a library that checks neither sizes nor checksums. */
  void verify() throws IOException {
    long plainBytes = 0;
    for (ZipArchiveEntry entry : entries()) {
      limit.check(entry.getSize(), Files.size(copy));
      plainBytes += entry.getSize();
      limit.check(plainBytes, Files.size(copy));
    }
    for (ZipArchiveEntry entry : entries()) {
      try (InputStream member = open(entry)) {
        member.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  long sizeBytes(String member) {
    return zip.getEntry(member).getSize();
  }

  InputStream whole() throws IOException {
    return Files.newInputStream(copy);
  }

  File file() {
    return copy.toFile();
  }

  /**
   * Takes the copy's name away. What is open stays readable, and is gone however the process ends.
   */
  void unlink() throws IOException {
    Files.deleteIfExists(copy);
  }

  @Override
  public void close() throws IOException {
    try (zip) {
      unlink();
    }
  }

  private List<ZipArchiveEntry> entries() {
    return Collections.list(zip.getEntries()).stream()
        .filter(entry -> !entry.isDirectory())
        .toList();
  }

  private InputStream open(ZipArchiveEntry entry) throws IOException {
    if (!zip.canReadEntryData(entry)) {
      throw Messages.refusal(
          name,
          Messages.quote(entry.getName())
              + " has a password or a rare compression; pack it again as a plain zip");
    }
    return new Checked(zip.getInputStream(entry), entry);
  }

  private static boolean fits(String member, String pattern) {
    return FilenameUtils.wildcardMatch(member, pattern)
        || FilenameUtils.wildcardMatch(member, "*/" + pattern);
  }

  /** Holds a member to the size and checksum that the directory gives. */
  private static final class Checked extends ProxyInputStream {
    private final ZipArchiveEntry entry;
    private final CheckedInputStream summed;
    private long bytes;

    Checked(InputStream content, ZipArchiveEntry entry) {
      this(new CheckedInputStream(content, new CRC32()), entry);
    }

    private Checked(CheckedInputStream summed, ZipArchiveEntry entry) {
      super(summed);
      this.summed = summed;
      this.entry = entry;
    }

    @Override
    protected void afterRead(int count) throws IOException {
      bytes += Math.max(count, 0);
      if (bytes > entry.getSize()
          || (count < 0 && summed.getChecksum().getValue() != entry.getCrc())) {
        throw new ZipException("its size or checksum is wrong");
      }
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw new DamagedInputException(
          "the zip is damaged (" + e.getMessage() + "); fetch the file again", e);
    }
  }
}
