package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the deliveries of an entry come from. */
public sealed interface Place {
  /** Returns how messages name it. That holds no secret. */
  String label();

  /**
   * Files on this machine, in a bucket or at a web address.
   *
   * @param file a path, an {@code s3://} or {@code gs://} address, or a pattern of those, relative
   *     to the project folder unless it is absolute; or one {@code https://} address
   */
  record Files(String file, Access access) implements Place {
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][\\w+.-]*)://");

    /** What holds the files. */
    public enum Kind {
      LOCAL,
      S3,
      GOOGLE,
      WEB
    }

    /** Fails with a {@link ConfigurationException} for an address of another kind. */
    public Kind kind() {
      Matcher scheme = SCHEME.matcher(file);
      return switch (scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "") {
        case "" -> Kind.LOCAL;
        case "s3" -> Kind.S3;
        case "gs" -> Kind.GOOGLE;
        case "http", "https" -> Kind.WEB;
        default ->
            throw new ConfigurationException(
                "Cannot read from %s: name a path, or an address with s3://, gs:// or https://"
                    .formatted(scheme.group()));
      };
    }

    @Override
    public String label() {
      return kind() == Kind.WEB ? WebAddress.shown(file) : file;
    }
  }

  /**
   * The rows of a Postgres table or query.
   *
   * @param database its address; empty for the project's own
   * @param name what a delivery without a period is known by
   */
  record Query(Optional<String> database, Access access, String name, String sql) implements Place {
    @Override
    public String label() {
      return name;
    }
  }

  /**
   * A service that lists a subscription's downloads.
   *
   * @param accounts the address that names the subscriber's account
   * @param since the day of the data that is already there, so that only later ones are asked for
   * @param type of the deliveries to take
   */
  record Api(
      String deliveries,
      Optional<String> accounts,
      Optional<LocalDate> since,
      Type type,
      Access access)
      implements Place {

    /** Whether a download holds the whole table or its changes. */
    public enum Type {
      COMPLETE,
      MUTATION
    }

    @Override
    public String label() {
      return WebAddress.shown(deliveries);
    }
  }
}
