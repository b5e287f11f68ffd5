package dev.sluice.cli.command;

import dev.sluice.ingest.singer.csv.CsvTarget;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.MessageReader;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(name = "target-csv", description = "Singer target: write each stream to a CSV file.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TargetCsvCommand implements Callable<Integer> {
  @ParentCommand Sluice sluice;
  @Mixin TargetInput input;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The folder and the style of the files.")
  private Optional<Path> configFile = Optional.empty();

  @Override
  public Integer call() {
    Config config =
        configFile.map(Config::read).orElseGet(() -> new Config("", SingerJson.object()));
    CsvTarget target = new CsvTarget(config, LocalDateTime.now(ZoneId.systemDefault()));
    config.unused().ifPresent(sluice.terminal::note);
    try (MessageReader messages =
        new MessageReader(input.name(), input.open(), sluice.terminal::note)) {
      target.write(messages).ifPresent(sluice.terminal.out()::println);
    }
    return Sluice.DONE;
  }
}
