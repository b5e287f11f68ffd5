package dev.sluice.builder.history;

/**
 * The place of an observation in its key's timeline. Time decides, and arrival breaks ties.
 *
 * @param line orders what one delivery says about one key at one time; 0 where that is one thing
 */
public record Stamp(long time, long delivery, long line) implements Comparable<Stamp> {
  @Override
  public int compareTo(Stamp other) {
    if (time != other.time) {
      return Long.compare(time, other.time);
    }
    return delivery != other.delivery ? Long.compare(delivery, other.delivery) : Long.compare(line, other.line);
  }
}
