package dev.sluice.ingest.origin;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A download. What is known of it beforehand is asked for once, when it is first needed. */
final class Remote implements Origin {
  /** What a server says about a file without sending it. */
  record Facts(OptionalLong sizeBytes, Optional<String> version) {
    static final Facts NONE = new Facts(OptionalLong.empty(), Optional.empty());

    static Facts ofVersion(String version) {
      return new Facts(OptionalLong.empty(), Optional.of(version));
    }
  }

  /** Starts the download. */
  interface Opener {
    InputStream open(Facts facts) throws IOException;
  }

  private final String name;
  private final String location;
  private final Retry.Attempt<Facts> inquiry;
  private final Opener opener;
  private @Nullable Facts facts;
  private boolean missing;

  Remote(String name, String location, Retry.Attempt<Facts> inquiry, Opener opener) {
    this.name = name;
    this.location = location;
    this.inquiry = inquiry;
    this.opener = opener;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public OptionalLong sizeBytes() {
    return facts().sizeBytes();
  }

  @Override
  public Optional<String> fingerprint() {
    return facts().version();
  }

  @Override
  public boolean exists() {
    facts();
    return !missing;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public InputStream open() throws IOException {
    return opener.open(facts());
  }

  private Facts facts() {
    if (facts == null) {
      try {
        facts = Retry.run(location, inquiry);
      } catch (NoSuchFileException e) {
        missing = true;
        facts = Facts.NONE;
      }
    }
    return facts;
  }
}
