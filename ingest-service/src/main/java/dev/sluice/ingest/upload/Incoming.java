package dev.sluice.ingest.upload;

import dev.sluice.ingest.origin.Origin;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** A file while it arrives. Like a pipe, it gives its bytes once. */
record Incoming(String name, InputStream open) implements Origin {
  @Override
  public String location() {
    return "upload " + name;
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
}
