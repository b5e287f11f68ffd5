package dev.sluice.cli.fault.rig;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Safeguards taken out of a copy of the writer's source. The product has no switch for them. */
enum Sabotage {
  /** A writer neither ends its predecessor, nor looks whether a batch is still due. */
  NO_FENCING {
    @Override
    List<Edit> edits() {
      return List.of(
          new Edit(
              "TrackWriter",
              "Locks.seize(session, Locks.Purpose.WRITER, Integer.toString(track));",
              ""),
          new Edit("Transaction", "receipts.find(first.batch()).isPresent()", "false"),
          new Edit(
              "Transaction",
              ": obstacle()",
              ": (receipts.find(first.batch()).isPresent() ? Optional.<String>empty() : obstacle())"),
          new Edit(
              "Transaction",
              "first.batch(), receipt,",
              "receipts.find(first.batch()).isPresent() ? java.util.UUID.randomUUID() : first.batch(), receipt,"));
    }
  },

  /** A writer commits each key partition's share of a batch by itself. */
  NO_ALIGNMENT {
    @Override
    List<Edit> edits() {
      return List.of(
          new Edit(
              "ChangeFeed",
              "private int partsToCome;",
              "private int partsToCome; Runnable atShareEnd = () -> {};"),
          new Edit(
              "ChangeFeed",
              "action.accept(Change.read(in)); }",
              "action.accept(Change.read(in)); } if (changes.last()) { atShareEnd.run(); }"),
          new Edit(
              "BatchCommit",
              "Counts counts = feed.drain(",
              "RowWriter[] share = {rows}; feed.atShareEnd = () -> { share[0].finish(Counts.NONE); session.execute(\"COMMIT; SELECT pg_sleep(0.2)\"); share[0] = new KeyedWriter(target); }; Counts counts = feed.drain("),
          new Edit("BatchCommit", "rows.write(change);", "share[0].write(change);"),
          new Edit("BatchCommit", "rows.finish(counts);", "counts;"),
          new Edit(
              "BatchCommit", "rejects.flush();", "feed.atShareEnd = () -> {}; rejects.flush();"));
    }
  };

  record Edit(String file, String from, String to) {}

  private static final Path SOURCES =
      Path.of(
          System.getProperty("sluice.root"), "mart-builder/src/main/java/dev/sluice/builder/write");

  abstract List<Edit> edits();

  /** Compiles the changed classes, and returns JVM options that put them first. */
  List<String> compile(Path directory) throws IOException {
    String classPath = System.getProperty("java.class.path");
    Set<String> arguments =
        new LinkedHashSet<>(
            List.of(
                "-proc:none",
                "-cp",
                classPath,
                "-d",
                Files.createDirectories(directory).toString()));
    for (Edit edit : edits()) {
      Path copy = directory.resolve(edit.file + ".java");
      String source =
          Files.readString(Files.exists(copy) ? copy : SOURCES.resolve(copy.getFileName()));
      Matcher place =
          Pattern.compile(
                  Pattern.compile(" ")
                      .splitAsStream(edit.from)
                      .map(Pattern::quote)
                      .collect(joining("\\s+")))
              .matcher(source);
      assertThat(place.results().count()).as("places of %s", edit).isOne();
      arguments.add(
          Files.writeString(copy, place.replaceFirst(Matcher.quoteReplacement(edit.to)))
              .toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return List.of("-cp", directory + File.pathSeparator + classPath);
  }
}
