package dev.sluice.builder.history;

import dev.sluice.schemas.project.Micros;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of the observations about one key, in order. Its versions are a function of these
 * alone, so they do not depend on the order of arrival.
 *
 * @param start stands in for all earlier observations, where only later ones are going to be added
 */
public record Timeline(RowShape shape, @Nullable Version start, List<Observation> observations) {

  /** Returns the observations, the one that opened the starting version included. */
  public List<Observation> known() {
    if (start == null) {
      return observations;
    }
    List<Observation> known = new ArrayList<>(observations.size() + 1);
    known.add(start.opener());
    known.addAll(observations);
    return known;
  }

  /**
   * Returns the key's versions in order. Of several changes at one instant, only the last shows.
   */
  public List<Version> versions() {
    List<Version> versions = new ArrayList<>(2);
    Version open = start;
    Observation lastChange = null;
    byte[] row = startRow();
    for (int i = 0; i < observations.size(); i++) {
      Observation observation = observations.get(i);
      byte[] next = observation.applyTo(row, shape);
      lastChange = next == row ? lastChange : observation;
      row = next;
      long time = observation.stamp().time();
      if (lastChange == null
          || (i + 1 < observations.size() && observations.get(i + 1).stamp().time() == time)) {
        continue;
      }
      if (open != null && row != null && shape.sameTracked(open.row(), row)) {
        open = new Version(open.opener(), Micros.NEVER, shape.apply(open.row(), row));
        row = open.row();
      } else {
        if (open != null) {
          versions.add(new Version(open.opener(), time, open.row()));
        }
        open = row == null ? null : new Version(lastChange, Micros.NEVER, row);
      }
      lastChange = null;
    }
    if (open != null) {
      versions.add(open);
    }
    return versions;
  }

  /** Returns the observations that the given versions, which are this timeline's, do not imply. */
  public List<Observation> residue(List<Version> versions) {
    List<Observation> residue = new ArrayList<>();
    int next = 0;
    List<Observation> known = known();
    for (int i = 0; i < known.size(); i++) {
      Observation observation = known.get(i);
      // A version does not tell which batch of a stream opened it, and among ties that matters.
      long time = observation.stamp().time();
      boolean tied =
          (i > 0 && known.get(i - 1).stamp().time() == time)
              || (i + 1 < known.size() && known.get(i + 1).stamp().time() == time);
      Version opened =
          next < versions.size() && versions.get(next).opener().stamp().equals(observation.stamp())
              ? versions.get(next++)
              : null;
      if (opened == null
          || tied
          || !observation.regular()
          || !shape.agrees(opened.row(), observation.cells())) {
        residue.add(observation);
      }
    }
    return residue;
  }

  /** Returns the key's row just before a stamp, or null if it has none then. */
  public byte @Nullable [] rowBefore(Stamp stamp) {
    byte[] row = startRow();
    for (Observation observation : observations) {
      if (observation.stamp().compareTo(stamp) >= 0) {
        break;
      }
      row = observation.applyTo(row, shape);
    }
    return row;
  }

  /** Returns what a whole-table delivery said about the key, whether that was stored or not. */
  public Observation saidBy(Sweep sweep, byte[] keyRow) {
    int stored =
        Collections.binarySearch(observations, sweep.missing(keyRow), Observation.IN_ORDER);
    return stored >= 0
        ? observations.get(stored)
        : sweep.confirmation(rowBefore(sweep.stamp()), keyRow);
  }

  /**
   * Returns the timeline after a batch; this very one if the batch leaves it as it is.
   *
   * @param said what the batch says about the key, in order; it overrides what has the same stamp
   */
  public Timeline revise(Revision revision, List<Observation> said, byte[] key) {
    if (isUntouchedBy(revision, said)) {
      return this;
    }
    // Confirmations mean "as before", so they are spelled out before what precedes them changes.
    List<Observation> all = spelledOut(revision.before(), key);
    all.removeIf(
        old ->
            revision.withdraws(old.stamp().delivery())
                || Collections.binarySearch(said, old, Observation.IN_ORDER) >= 0);
    all.addAll(said);
    all.sort(Observation.IN_ORDER);
    return new Timeline(shape, start, withoutConfirmations(all, revision.after()));
  }

  /**
   * Counts what the observations of a batch, which this timeline has taken in, did to the key.
   *
   * @param rows whether they stand for rows of the batch, and not for a key that it lacks
   */
  public void count(List<Observation> said, boolean rows, Tally tally) {
    byte[] row = startRow();
    int next = 0;
    for (Observation observation : said) {
      while (next < observations.size()
          && observations.get(next).stamp().compareTo(observation.stamp()) < 0) {
        row = observations.get(next++).applyTo(row, shape);
      }
      boolean put = observation.kind() == Observation.Kind.PUT;
      if (observation.kind() == Observation.Kind.KEEP) {
        continue;
      }
      if (put && row == null) {
        tally.inserted();
      } else if (put
          && row != null
          && !shape.sameTracked(row, shape.apply(row, observation.cells()))) {
        tally.updated();
      } else if (!put && row != null) {
        tally.deleted();
      } else if (rows) {
        tally.unchanged();
      }
    }
  }

  private byte @Nullable [] startRow() {
    return start == null ? null : start.row();
  }

  /** Most keys of a late delivery or an undo end here, whatever the number of deliveries. */
  private boolean isUntouchedBy(Revision revision, List<Observation> said) {
    for (Observation observation : observations) {
      if (revision.withdraws(observation.stamp().delivery())) {
        return false;
      }
    }
    if (said.isEmpty()) {
      return true;
    }
    Sweep added = revision.added().orElse(null);
    return added != null && added.confirms(said.get(0), rowBefore(added.stamp()), shape);
  }

  private List<Observation> spelledOut(List<Sweep> sweeps, byte[] key) {
    if (sweeps.isEmpty()) {
      return new ArrayList<>(observations);
    }
    byte[] keyRow = shape.keyRow(key);
    List<Observation> all = new ArrayList<>();
    byte[] row = startRow();
    int next = 0;
    for (Sweep sweep : sweeps) {
      boolean stored = false;
      while (next < observations.size()
          && observations.get(next).stamp().compareTo(sweep.stamp()) <= 0) {
        Observation observation = observations.get(next++);
        stored = observation.stamp().equals(sweep.stamp());
        row = observation.applyTo(row, shape);
        all.add(observation);
      }
      if (!stored) {
        all.add(sweep.confirmation(row, keyRow));
      }
    }
    all.addAll(observations.subList(next, observations.size()));
    return all;
  }

  private List<Observation> withoutConfirmations(List<Observation> all, List<Sweep> sweeps) {
    List<Observation> kept = new ArrayList<>(all.size());
    byte[] row = startRow();
    int next = 0;
    for (Observation observation : all) {
      boolean swept = next < sweeps.size() && sweeps.get(next).stamp().equals(observation.stamp());
      if (!swept || !sweeps.get(next++).confirms(observation, row, shape)) {
        kept.add(observation);
        row = observation.applyTo(row, shape);
      }
    }
    return kept;
  }
}
