package dev.sluice.ingest.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.PostgresException;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ReadSettings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;

/** Keeps a zip of each loaded file with the settings that it was loaded under. */
record Archive(Project project, Path folder) {
  private static final int DIGEST_CHARS = 12;
  private static final int MAX_NAME_CHARS = 60;

  /** What {@code settings.json} holds. No address or credential of an entry is among it. */
  private record Settings(
      String dataset,
      String delivery,
      String origin,
      String timeZone,
      Mode mode,
      List<String> mutationKey,
      Optional<String> instruction,
      Map<String, Instruction> instructions,
      Optional<String> time,
      List<Column> columns,
      List<String> exclude,
      ReadSettings read) {}

  /** Writes the zip before the load, so that no crash leaves a loaded file without one. */
  Receipt around(Candidate file, Supplier<Receipt> load) {
    try {
      Path zip = zip(file);
      boolean fresh = !Files.exists(zip);
      write(file, zip);
      boolean refused = true;
      try {
        Receipt receipt = load.get();
        refused = receipt.outcome() == Receipt.Outcome.REFUSED;
        return receipt;
      } catch (UnreachableException | PostgresException e) {
        refused = false; // The batch may be on its way.
        throw e;
      } finally {
        if (refused && fresh) {
          Files.deleteIfExists(zip);
        }
      }
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot archive %s in %s: %s".formatted(file.origin().location(), folder, e), e);
    }
  }

  /** Writes the zip of a file that is loaded later, or never. */
  void keep(Candidate file) throws IOException {
    write(file, zip(file));
  }

  private Path zip(Candidate file) throws IOException {
    return folder.resolve(file.dataset().name()).resolve(zipName(file));
  }

  private void write(Candidate file, Path zip) throws IOException {
    Path draft =
        Files.createTempFile(
            Files.createDirectories(requireNonNull(zip.getParent())), ".", ".part");
    try {
      try (ZipOutputStream out =
              new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)));
          InputStream stored = file.origin().open()) {
        out.putNextEntry(new ZipEntry("settings.json"));
        out.write(Json.write(settings(file)).getBytes(UTF_8));
        out.putNextEntry(new ZipEntry("data/" + safe(file.origin().name())));
        stored.transferTo(out);
      }
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(draft, zip, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Settings settings(Candidate file) {
    Dataset dataset = file.dataset();
    return new Settings(
        dataset.name(),
        file.offer().name(),
        file.origin().location(),
        project.timeZone().getId(),
        dataset.mode(),
        dataset.key(),
        dataset.instruction(),
        dataset.instructions(),
        dataset.time(),
        dataset.columns(),
        dataset.exclude(),
        file.read());
  }

  private static String zipName(Candidate file) throws IOException {
    try (InputStream stored = file.origin().open()) {
      return safe(file.offer().name())
          + "-"
          + DigestUtils.sha256Hex(stored).substring(0, DIGEST_CHARS)
          + ".zip";
    }
  }

  /** Keeps the end of a long name, where its extension is. */
  private static String safe(String name) {
    return name.substring(Math.max(0, name.length() - MAX_NAME_CHARS))
        .replaceAll("[^\\p{L}\\d._-]|^\\.", "_");
  }
}
