package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.net.URI;
import java.net.URISyntaxException;

/** Web addresses, whose login and query may hold secrets. */
public final class WebAddress {
  private WebAddress() {}

  /** Fails with a {@link ConfigurationException} that does not show the address. */
  public static URI parse(String address) {
    try {
      URI uri = new URI(address.strip().replace(" ", "%20"));
      if (uri.getRawAuthority() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the address.
    }
    throw new ConfigurationException(
        "Cannot read the web address: write it as https://host/path, with signs such as { and |"
            + " percent-encoded; it takes no pattern");
  }

  /** Returns the address without its login, query and fragment. */
  public static String shown(String address) {
    return address.replaceFirst("(?s)[?#].*", "").replaceFirst("://[^/]*@", "://");
  }

  /** Returns the last part of its path, or else its host. */
  public static String fileName(String address) {
    URI uri = parse(shown(address));
    String path = uri.getPath().replaceFirst("/+$", "");
    return path.isEmpty() ? uri.getAuthority() : path.substring(path.lastIndexOf('/') + 1);
  }
}
