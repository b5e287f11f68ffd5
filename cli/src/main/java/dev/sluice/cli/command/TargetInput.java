package dev.sluice.cli.command;

import dev.sluice.schemas.error.ConfigurationException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Where a Singer target reads its messages. */
final class TargetInput {
  @Option(names = "--input", paramLabel = "FILE", description = "Read this file in place of stdin.")
  private Optional<Path> file = Optional.empty();

  String name() {
    return file.map(Path::toString).orElse("stdin");
  }

  InputStream open() {
    try {
      return file.isPresent() ? new FileInputStream(file.get().toFile()) : System.in;
    } catch (IOException e) {
      throw new ConfigurationException("Cannot read " + e.getMessage(), e);
    }
  }
}
