package dev.sluice.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who Postgres runs as, given that it refuses to run as root.
 *
 * @param prefix the command that its programs run under
 * @param owner the user id that must own its data
 */
record PostgresAccount(List<String> prefix, int owner) {
  private static final int ROOT = 0;
  private static final int NOBODY = 65534;

  /** In a user namespace of its own, root goes by another number and keeps its files. */
  private static final PostgresAccount NAMESPACE =
      new PostgresAccount(List.of("unshare", "-U"), ROOT);

  /** For containers that forbid namespaces. It needs one capability to reach root's folders. */
  private static final PostgresAccount UNPRIVILEGED =
      new PostgresAccount(
          List.of(
              "setpriv",
              "--reuid=" + NOBODY,
              "--regid=" + NOBODY,
              "--clear-groups",
              "--securebits=+no_setuid_fixup",
              "--inh-caps=+dac_override",
              "--ambient-caps=+dac_override"),
          NOBODY);

  /** Returns the first account that can enter the server's folder. */
  static PostgresAccount choose(Path home) throws InterruptedException {
    int user = (int) new UnixSystem().getUid();
    if (user != ROOT) {
      return new PostgresAccount(List.of(), user);
    }
    for (PostgresAccount account : List.of(NAMESPACE, UNPRIVILEGED)) {
      if (account.canWrite(home)) {
        return account;
      }
    }
    throw new EmbeddedException(
        "Postgres does not run as root, and neither unshare nor setpriv works here. Run Sluice as"
            + " another user, or set SLUICE_POSTGRES to a server of your own");
  }

  List<String> command(Path program) {
    return Stream.concat(prefix.stream(), Stream.of(program.toString())).toList();
  }

  /** Gives a data directory the owner and mode that Postgres insists on, which a copy may lack. */
  void own(Path data) throws IOException {
    Disk.makePrivate(data);
    if (!prefix.isEmpty() && !Files.getAttribute(data, "unix:uid").equals(owner)) {
      for (Path path : Disk.tree(data)) {
        Files.setAttribute(path, "unix:uid", owner, LinkOption.NOFOLLOW_LINKS);
      }
    }
  }

  private boolean canWrite(Path directory) throws InterruptedException {
    List<String> test = new ArrayList<>(prefix);
    test.addAll(List.of("test", "-w", directory.toString()));
    try {
      return new ProcessBuilder(test).redirectError(Redirect.DISCARD).start().waitFor() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }
}
