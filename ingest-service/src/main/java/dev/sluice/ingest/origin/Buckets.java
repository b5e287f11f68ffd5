package dev.sluice.ingest.origin;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.FilePattern;
import dev.sluice.schemas.project.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the objects behind {@code s3://} and {@code gs://} addresses. */
final class Buckets {
  private final String root;
  private final Bucket bucket;

  Buckets(Place.Files place) {
    String address = place.file();
    int start = address.indexOf("://") + "://".length();
    int end = address.indexOf('/', start);
    if (end <= start || end == address.length() - 1) {
      throw new ConfigurationException(
          "Cannot read " + address + ": name a bucket and an object in it");
    }
    root = address.substring(0, end + 1);
    String name = address.substring(start, end);
    bucket =
        place.kind() == Place.Files.Kind.S3
            ? S3Bucket.of(name, place.access())
            : GoogleBucket.of(name, place.access());
  }

  Origin object(String address, String name) {
    String key = address.substring(root.length());
    return new Remote(name, address, () -> bucket.inquire(key), facts -> bucket.open(key, facts));
  }

  List<Origin> matching(String address, FilePattern pattern) {
    String folder = pattern.folder().substring(root.length());
    String names = address.substring(pattern.folder().length());
    String prefix = folder + names.replaceFirst("(?s)[*{].*", "");
    boolean deep = names.contains("/") || names.contains("**");
    List<Origin> found = new ArrayList<>();
    Optional<String> next = Optional.empty();
    do {
      Optional<String> token = next;
      Bucket.Page page = Retry.listing(address, () -> bucket.list(prefix, deep, token));
      page.objects()
          .forEach(
              (key, listed) -> {
                String name = key.substring(folder.length());
                if (!name.isEmpty() && !name.endsWith("/") && pattern.matches(name)) {
                  found.add(
                      new Remote(name, root + key, () -> listed, facts -> bucket.open(key, facts)));
                }
              });
      next = page.next();
    } while (next.isPresent());
    return found;
  }
}
