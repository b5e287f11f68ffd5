package dev.sluice.cli.fault.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** A file system in memory, to be filled. Where mounting is refused it is a plain folder. */
final class SmallDisk implements AutoCloseable {
  private static final int MEBIBYTES = 768;

  final Path root;
  final boolean mounted;

  SmallDisk(Path root) throws IOException {
    this.root = Files.createDirectories(root);
    mounted =
        succeeds("mount", "-t", "tmpfs", "-o", "size=" + MEBIBYTES + "m", "tmpfs", root.toString());
  }

  /** Keeps it full for a while, also of what its owner frees meanwhile. */
  void fill(Duration duration) throws IOException {
    assertThat(mounted).as("%s is a file system of its own", root).isTrue();
    Path ballast = root.resolve("ballast");
    byte[] block = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(ballast)) {
      for (Instant end = Instant.MAX; Instant.now().isBefore(end); ) {
        try {
          out.write(block);
        } catch (IOException full) {
          end = end.equals(Instant.MAX) ? Instant.now().plus(duration) : end;
          Background.sleep(20);
        }
      }
    } finally {
      Files.delete(ballast);
    }
  }

  @Override
  public void close() {
    if (mounted) {
      assertThat(succeeds("umount", "--lazy", root.toString())).as("unmounted %s", root).isTrue();
    }
  }

  private static boolean succeeds(String... command) {
    try {
      return new ProcessBuilder(command)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }
}
