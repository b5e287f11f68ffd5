package dev.sluice.ingest.singer.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.Secrets;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.SourceSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a tap. Closing it ends the tap and its children, if they still run. */
final class TapProcess implements AutoCloseable {
  private static final int TAIL_BYTES = 4096;
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(3);
  private static final Secrets INHERITED = new Secrets(System.getenv());
  private static final Pattern LOGIN = Pattern.compile("(://[^\\s:/@]*:)\\S+@");
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)((?:password|secret|token|api_?key|authorization)\\w{0,20}[\"']?\\s{0,3}[:=]\\s{0,3})(?:\"[^\"]*\"|'[^']*'|(?:Bearer |Basic )?[^\\s&,]+)");

  private final SourceSettings.Singer source;
  private final Path directory;
  private final Thread listener = new Thread(this::listen, "sluice-tap-stderr");
  private final ByteWriter tail = new ByteWriter();
  private boolean tailIsCut;
  private @Nullable Process process;
  private Optional<Path> stateFile = Optional.empty();

  TapProcess(SourceSettings.Singer source, Path directory) {
    this.source = source;
    this.directory = directory;
  }

  /** A {@code --state} in the command holds until there is a stored state to take its place. */
  void start(Optional<String> state) {
    List<String> command = new ArrayList<>(source.command());
    try {
      // Only its owner can read a temporary file.
      stateFile =
          state.isEmpty()
              ? Optional.empty()
              : Optional.of(
                  Files.writeString(Files.createTempFile("sluice-state-", ".json"), state.get()));
    } catch (IOException e) {
      throw new ConfigurationException(
          "Cannot write the state of " + source.name() + " to a temporary file: " + e, e);
    }
    stateFile.ifPresent(
        file -> {
          int given = command.indexOf("--state");
          if (given > 0 && given + 1 < command.size()) {
            command.set(given + 1, file.toString());
          } else {
            command.addAll(List.of("--state", file.toString()));
          }
        });
    try {
      process = new ProcessBuilder(command).directory(directory.toFile()).start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new ConfigurationException(
          "Cannot start %s, the tap of the source %s: %s. Put it on the PATH, or give its path under 'singer'"
              .formatted(
                  command.get(0),
                  source.name(),
                  (e.getCause() == null ? e : e.getCause()).getMessage()),
          e);
    }
    listener.setDaemon(true);
    listener.start();
  }

  InputStream output() {
    return requireNonNull(process).getInputStream();
  }

  /** Returns its exit code, if it ends within a moment. */
  OptionalInt exitCode(Duration patience) {
    try {
      if (process == null || !process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        return OptionalInt.empty();
      }
      listener.join(patience.toMillis() + 1);
      return OptionalInt.of(process.exitValue());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Stopped while waiting for a tap", e);
    }
  }

  /** Returns the end of what it wrote to stderr, without what looks like a secret. */
  synchronized String stderr() {
    String text = new String(tail.toArray(), UTF_8).replace('\0', ' ');
    // The start of a line that is cut could have told that the rest is a secret.
    String lines = INHERITED.hide(tailIsCut ? text.substring(text.indexOf('\n') + 1) : text);
    return SECRET.matcher(LOGIN.matcher(lines).replaceAll("$1***@")).replaceAll("$1***").strip();
  }

  @Override
  public void close() {
    List<ProcessHandle> family =
        process == null
            ? List.of()
            : Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    try {
      family.forEach(ProcessHandle::destroy);
      exitCode(TIME_TO_STOP);
    } finally {
      family.forEach(ProcessHandle::destroyForcibly);
      stateFile.ifPresent(file -> file.toFile().delete());
    }
  }

  private void listen() {
    byte[] block = new byte[TAIL_BYTES];
    try (InputStream in = requireNonNull(process).getErrorStream()) {
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        keep(block, count);
      }
    } catch (IOException e) {
      // The tap has been ended.
    }
  }

  private synchronized void keep(byte[] block, int count) {
    byte[] all = tail.put(block, 0, count).drain();
    tailIsCut |= all.length > TAIL_BYTES;
    tail.put(all, Math.max(0, all.length - TAIL_BYTES), all.length);
  }
}
