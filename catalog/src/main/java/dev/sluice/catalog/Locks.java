package dev.sluice.catalog;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** A project's advisory locks in Postgres. They end with their session, however that ends. */
public final class Locks {
  private static final String KEY = "(hashtext('sluice ' || ?), hashtext(?))";

  /** What a lock guards. */
  public enum Purpose {
    MIGRATION,
    /** Changes of definitions and topics. */
    SETUP,
    /** Running the topologies and the writers. Services share it. */
    BUILDER,
    /** A builder's name. */
    INSTANCE,
    /** An id under which Kafka knows a builder. */
    MEMBER,
    /** Writing one track. */
    WRITER,
    /** Marks the sessions of {@link Pulse}. */
    PULSE,
    /** Redefining marts. Those who refresh them share it. */
    MARTS,
    /** Reading one source of streams. */
    FEED
  }

  private Locks() {}

  /** Waits for the lock, and holds it during the work. */
  public static void holding(Session session, Purpose purpose, Runnable work) {
    call(session, "pg_advisory_lock", purpose);
    try {
      work.run();
    } finally {
      release(session, purpose);
    }
  }

  /** Waits for the lock, and holds it until the transaction ends. */
  public static void holdUntilCommit(Session session, Purpose purpose) {
    call(session, "pg_advisory_xact_lock", purpose);
  }

  /** The same, beside others who share it. */
  public static void shareUntilCommit(Session session, Purpose purpose) {
    call(session, "pg_advisory_xact_lock_shared", purpose);
  }

  /** Takes the lock if it is free. */
  public static boolean tryTake(Session session, Purpose purpose) {
    return session.holds(
        "SELECT pg_try_advisory_lock" + KEY, session.names().project(), purpose.name());
  }

  /** Takes one of several locks of a purpose if it is free. */
  public static boolean tryTake(Session session, Purpose purpose, String which) {
    return session.holds(
        "SELECT pg_try_advisory_lock" + KEY,
        session.names().project(),
        purpose.name() + " " + which);
  }

  /** Takes the lock beside others who share it, unless one has it alone. */
  public static boolean tryShare(Session session, Purpose purpose) {
    return session.holds(
        "SELECT pg_try_advisory_lock_shared" + KEY, session.names().project(), purpose.name());
  }

  /** Takes one of several locks of a purpose, and ends the session that has it. */
  public static void seize(Session session, Purpose purpose, String which) {
    while (!tryTake(session, purpose, which)) {
      for (int holder : holders(session, purpose, which)) {
        session.holds("SELECT pg_terminate_backend(?, 1000)", holder);
      }
    }
  }

  /** Returns the process ids, in Postgres, of the sessions that have a lock. */
  public static List<Integer> holders(Session session, Purpose purpose, String... which) {
    return session.query(
"""
SELECT pid FROM pg_locks
WHERE locktype = 'advisory' AND granted AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND (classid::int, objid::int) =\s"""
            + KEY,
        row -> row.getInt(1),
        session.names().project(),
        Stream.concat(Stream.of(purpose.name()), Stream.of(which)).collect(joining(" ")));
  }

  public static void release(Session session, Purpose purpose) {
    call(session, "pg_advisory_unlock", purpose);
  }

  private static void call(Session session, String function, Purpose purpose) {
    session.query(
        "SELECT " + function + KEY, row -> true, session.names().project(), purpose.name());
  }
}
