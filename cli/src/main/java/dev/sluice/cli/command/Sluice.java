package dev.sluice.cli.command;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.embedded.EmbeddedException;
import dev.sluice.ingest.dido.DidoConfig;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that all commands share, and the turning of failures into exit codes. */
@Command(
    name = "sluice",
    description = "Takes deliveries through Kafka into history tables and marts in Postgres.",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = Sluice.Release.class,
    subcommands = {
      InitCommand.class,
      RunCommand.class,
      DeliverCommand.class,
      SqlCommand.class,
      StatusCommand.class,
      ExportCommand.class,
      CheckCommand.class,
      RejectsCommand.class,
      ReplayCommand.class,
      UndoCommand.class,
      ExplainCommand.class,
      VerifyCommand.class,
      RecoverCommand.class,
      DropCommand.class,
      DisconnectCommand.class,
      ServeCommand.class,
      StatsCommand.class,
      DidoCommand.class,
      MapCommand.class,
      TapPostgresCommand.class,
      TargetPostgresCommand.class,
      TargetCsvCommand.class,
    })
public final class Sluice {
  static final int DONE = 0;
  static final int REFUSED = 1;
  public static final int MISUSED = 2;
  static final int UNREACHABLE = 3;

  final Terminal terminal;
  final Map<String, String> environment;

  @Option(
      names = {"-p", "--project"},
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The project folder (default: the current one).")
  Path directory = Path.of("");

  @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show logs and stack traces.")
  private boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the release.")
  boolean version;

  /** Reads the jar's manifest. */
  static final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String release = Sluice.class.getPackage().getImplementationVersion();
      return new String[] {"sluice " + (release == null ? "(not packaged)" : release)};
    }
  }

  private Sluice(Terminal terminal, Map<String, String> environment) {
    this.terminal = terminal;
    this.environment = environment;
  }

  /** Runs a command line and returns its exit code. */
  public static int execute(
      Terminal terminal, Map<String, String> environment, String... arguments) {
    Sluice sluice = new Sluice(terminal, environment);
    try {
      return new CommandLine(sluice)
          .setOut(terminal.out())
          .setErr(terminal.err())
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExecutionExceptionHandler((failure, command, parsed) -> sluice.report(failure))
          .execute(arguments);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  Path directory() {
    return directory.toAbsolutePath().normalize();
  }

  Project project() {
    return DidoConfig.governs(directory())
        ? new DidoConfig(directory(), environment).imported()
        : ProjectFolder.read(directory(), environment);
  }

  Workshop workshop(Project project) {
    return new Workshop(project, terminal, new SimpleMeterRegistry());
  }

  /** Does work that only reads the ledger, and returns nothing if the project has none yet. */
  <T> Optional<T> reading(Stack stack, Function<Session, T> work) {
    if (!stack.hasDatabase()) {
      return Optional.empty();
    }
    try (Session session = stack.database().connect()) {
      return LedgerSchema.isCurrent(session) ? Optional.of(work.apply(session)) : Optional.empty();
    }
  }

  static int exitCode(boolean wentWell) {
    return wentWell ? DONE : REFUSED;
  }

  private int report(Exception thrown) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    boolean worded =
        failure instanceof SluiceException
            || failure instanceof PostgresException
            || failure instanceof EmbeddedException;
    terminal.note(
        "sluice: " + (worded ? failure.getMessage() : failure + " (--debug shows where)"));
    if (debug) {
      thrown.printStackTrace(terminal.err());
    }
    return exitCode(failure);
  }

  static int exitCode(Throwable failure) {
    if (failure instanceof PostgresException postgres) {
      return postgres.disconnected()
          ? UNREACHABLE
          : postgres.state().startsWith("42") ? MISUSED : REFUSED;
    }
    if (failure instanceof UnreachableException
        || failure instanceof EmbeddedException
        || failure instanceof KafkaException) {
      return UNREACHABLE;
    }
    return failure instanceof ConfigurationException ? MISUSED : REFUSED;
  }
}
