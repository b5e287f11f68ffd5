package dev.sluice.ingest.origin;

import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** What is piped into the process. */
final class StandardInput implements Origin {
  @Override
  public String name() {
    return "stdin";
  }

  @Override
  public String location() {
    return "standard input";
  }

  @Override
  public OptionalLong sizeBytes() {
    return OptionalLong.empty();
  }

  @Override
  public Optional<String> fingerprint() {
    return Optional.empty();
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public InputStream open() {
    return System.in;
  }
}
