package dev.sluice.ingest.singer.load;

import java.util.OptionalLong;

/**
 * Decides what ACTIVATE_VERSION means for one table.
 *
 * <p>Taps also send it before a version's rows. Taken at its word, that would empty the table, and
 * a tap that then died would leave it so. It only announces the version, which takes effect when it
 * is activated again, or when the tap has finished.
 */
final class Versions {
  /**
   * What a table's rows are stamped with.
   *
   * @param newest the highest version that was written or activated
   * @param mixed whether any row may have another version than the newest, or none
   */
  record Stored(OptionalLong active, OptionalLong newest, boolean mixed) {
    static final Stored EMPTY = new Stored(OptionalLong.empty(), OptionalLong.empty(), false);
    static final Stored UNKNOWN = new Stored(OptionalLong.empty(), OptionalLong.empty(), true);
  }

  private OptionalLong active;
  private OptionalLong newest;
  private boolean mixed;
  private OptionalLong announced = OptionalLong.empty();
  private boolean sentNewest;

  Versions(Stored stored) {
    active = stored.active();
    newest = stored.newest();
    mixed = stored.mixed();
  }

  Stored stored() {
    return new Stored(active, newest, mixed);
  }

  OptionalLong announced() {
    return announced;
  }

  /** Returns the version of a row, which may name none. */
  OptionalLong of(OptionalLong given) {
    return given.isPresent() ? given : announced.isPresent() ? announced : active;
  }

  /** Tells whether a row belongs to a version that has been replaced. */
  boolean isReplaced(OptionalLong version) {
    return version.isPresent() && active.isPresent() && version.getAsLong() < active.getAsLong();
  }

  /** Tells whether activating a version would delete newer rows. */
  boolean isStale(long version) {
    return newest.isPresent() && version < newest.getAsLong();
  }

  /** Notes that a row is written. */
  void write(OptionalLong version) {
    if (version.isEmpty() || isStale(version.getAsLong())) {
      mixed = true;
    } else {
      mixed |= newest.isPresent() && !version.equals(newest);
      newest = version;
      sentNewest = true;
    }
  }

  /** Tells whether rows have been sent that should appear together with the end of the others. */
  boolean isReplacing() {
    return sentNewest
        && mixed
        && (announced.equals(newest) || (active.isPresent() && !active.equals(newest)));
  }

  /** Tells whether a row of this version would be the first to replace others. */
  boolean startsReplacing(OptionalLong version) {
    return !sentNewest && version.isPresent() && hasOthersThan(version.getAsLong());
  }

  boolean sentRowsOf(long version) {
    return sentNewest && newest.equals(OptionalLong.of(version));
  }

  /** Takes a message, and tells whether its version is to take effect now. */
  boolean offer(long version) {
    boolean now =
        sentRowsOf(version)
            || announced.equals(OptionalLong.of(version))
            || !hasOthersThan(version);
    announced = OptionalLong.of(version);
    return now;
  }

  /** Makes a version the whole table, and tells whether there may be other rows to retire. */
  boolean activate(long version) {
    boolean others = hasOthersThan(version);
    sentNewest = sentRowsOf(version);
    active = OptionalLong.of(version);
    newest = active;
    announced = OptionalLong.empty();
    mixed = false;
    return others;
  }

  private boolean hasOthersThan(long version) {
    return mixed || (newest.isPresent() && newest.getAsLong() != version);
  }
}
