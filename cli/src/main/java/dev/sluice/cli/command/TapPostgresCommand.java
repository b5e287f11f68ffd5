package dev.sluice.cli.command;

import java.util.List;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.ingest.singer.tap.PostgresTap;
import dev.sluice.schemas.error.ConfigurationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "tap-postgres",
    description = "Singer tap: print a Postgres server's tables or changes.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TapPostgresCommand implements Callable<Integer> {
  @ParentCommand Sluice sluice;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      required = true,
      description = "The connection and settings.")
  private Path configFile;

  @Option(
      names = {"-d", "--discover"},
      description = "Print the catalog.")
  private boolean discover;

@Option(names = "--disconnect", description = "Remove the replication slots and publications that LOG_BASED has made.")
private boolean disconnect;

  @Option(
      names = {"--catalog", "--properties"},
      paramLabel = "FILE",
      description = "The catalog, with streams selected. Also -p FILE.")
  private Optional<Path> catalog = Optional.empty();

  @Option(
      names = {"-s", "--state"},
      paramLabel = "FILE",
      description = "The last state that the target printed.")
  private Optional<Path> state = Optional.empty();

  @Override
  public Integer call() {
    Config config = Config.read(configFile);
    PostgresTap tap = new PostgresTap(config, sluice.terminal.out(), sluice.terminal::note);
    config.unused().ifPresent(sluice.terminal::note);
    if (disconnect) {
List<String> removed = tap.disconnect();
sluice.terminal.note(removed.isEmpty() ? "The server holds nothing of this tap's" : "Removed " + String.join(", ", removed));
return Sluice.DONE;
}
if (discover) {
      tap.discover();
      return Sluice.DONE;
    }
    // The original's -p is short for --properties.
    Path selected =
        catalog
            .or(() -> Optional.of(sluice.directory).filter(path -> !Files.isDirectory(path)))
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "Cannot sync without a catalog: give --catalog FILE, or --discover to print one"));
    tap.sync(SingerJson.file(selected), state.map(SingerJson::file).orElseGet(SingerJson::object));
    return Sluice.DONE;
  }
}
