package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Stands between Sluice and Postgres, and breaks a connection in the middle of its COMMIT. */
final class Wire implements AutoCloseable {
  /** What happens to the COMMIT. Its sender sees the same broken connection each time. */
  enum Fate {
    LOST,
    UNANSWERED,
    /** It arrives once the next writer has begun the same batch, unless that has fenced it off. */
    LATE
  }

  private record Trap(
      Pattern statement, Fate fate, Runnable delay, CompletableFuture<Boolean> sprung) {}

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Supplier<String> postgres;
  private final AtomicReference<Trap> trap = new AtomicReference<>();

  Wire(Supplier<String> postgres) throws IOException {
    this.postgres = postgres;
    Background.detach(
        "wire",
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            Background.detach("wire-up", () -> carry(client));
          }
        });
  }

  /** Returns the address of a database by way of this wire. */
  String url(String database) {
    return postgres
        .get()
        .replaceFirst(":\\d+/\\w+$", ":" + listener.getLocalPort() + "/" + database);
  }

  /** Breaks the next transaction that copies rows into a table, and returns once it has. */
  void cut(String table, Fate fate, Runnable delay) {
    Trap set =
        new Trap(
            Pattern.compile("COPY \\S*\\b" + table + "\\b"),
            fate,
            delay,
            new CompletableFuture<>());
    trap.set(set);
    Background.until("a commit of " + table, set.sprung::isDone);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void carry(Socket client) throws IOException {
    try (client;
        Socket server =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(postgres.get()).getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      Background.detach(
          "wire-down",
          () -> {
            try (client) {
              server.getInputStream().transferTo(client.getOutputStream());
            }
          });
      byte[] buffer = new byte[1 << 16];
      Trap touched = null;
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        Trap set = trap.get();
        String sent = set == null ? "" : new String(buffer, 0, count, ISO_8859_1);
        touched = set != null && set.statement.matcher(sent).find() ? set : touched;
        if (touched != null && sent.contains("\0COMMIT\0") && trap.compareAndSet(touched, null)) {
          spring(touched, client, server, Arrays.copyOf(buffer, count));
          return;
        }
        server.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private static void spring(Trap trap, Socket client, Socket server, byte[] commit)
      throws IOException {
    try {
      client.close();
      if (trap.fate == Fate.LATE) {
        trap.delay.run();
      }
      if (trap.fate != Fate.LOST) {
        server.getOutputStream().write(commit);
        Background.sleep(100);
      }
    } finally {
      trap.sprung.complete(true);
    }
  }
}
