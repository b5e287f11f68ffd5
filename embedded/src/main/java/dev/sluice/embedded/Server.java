package dev.sluice.embedded;

/** A server as its keeper sees it. */
interface Server {
  /** Starts on a loopback port, and returns the clients' address once it takes requests. */
  String start(int port) throws Exception;

  boolean isAlive();

  void stop() throws Exception;
}
