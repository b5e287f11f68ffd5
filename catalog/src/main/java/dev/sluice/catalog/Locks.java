package dev.sluice.catalog;

/** A project's advisory locks in Postgres. They end with their session, however that ends. */
public final class Locks {
  private static final String KEY = "(hashtext('sluice ' || ?), hashtext(?))";

  /** What a lock guards. */
  public enum Purpose {
    MIGRATION,
    /** Changes of definitions and topics. */
    SETUP,
    /** Running the topologies and the writers. */
    BUILDER,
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

  public static void release(Session session, Purpose purpose) {
    call(session, "pg_advisory_unlock", purpose);
  }

  private static void call(Session session, String function, Purpose purpose) {
    session.query(
        "SELECT " + function + KEY, row -> true, session.names().project(), purpose.name());
  }
}
