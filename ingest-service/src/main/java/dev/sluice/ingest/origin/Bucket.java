package dev.sluice.ingest.origin;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** A bucket of a storage service. Each method makes one request. */
interface Bucket {
  /** A part of a listing: objects by their keys, and the token of the next part. */
  record Page(Map<String, Remote.Facts> objects, Optional<String> next) {}

  /** Lists the keys with a prefix; unless {@code deep}, only those with no slash after it. */
  Page list(String prefix, boolean deep, Optional<String> page) throws IOException;

  Remote.Facts inquire(String key) throws IOException;

  InputStream open(String key, Remote.Facts facts) throws IOException;
}
