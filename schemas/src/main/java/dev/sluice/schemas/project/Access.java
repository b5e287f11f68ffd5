package dev.sluice.schemas.project;

import java.util.Optional;

/**
 * What an entry says on how to reach its place. For the rest, the client's own defaults apply.
 *
 * @param endpoint of a storage service other than Amazon's or Google's own
 * @param anonymous whether a bucket is public, and read without credentials
 */
public record Access(
    Optional<String> user,
    Optional<String> password,
    Optional<String> token,
    Optional<String> endpoint,
    Optional<String> region,
    boolean anonymous) {

  public static final Access DEFAULT = login(Optional.empty(), Optional.empty());

  public static Access login(Optional<String> user, Optional<String> password) {
    return new Access(user, password, Optional.empty(), Optional.empty(), Optional.empty(), false);
  }

  @Override
  public String toString() {
    return "Access[secrets not shown]";
  }
}
