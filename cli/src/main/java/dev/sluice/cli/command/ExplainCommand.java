package dev.sluice.cli.command;

import dev.sluice.builder.verify.ProjectCheck;
import dev.sluice.cli.wiring.SourceDatabases;
import dev.sluice.cli.wiring.TrialDatabase;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Say how a mart is maintained (delta, regroup or replace), and why.")
final class ExplainCommand extends ProjectCommand {
  @Parameters(paramLabel = "MART", description = "The name of a file in marts/, without .sql.")
  String mart = "";

  @Override
  int run(Project project) {
    List<String> marts = project.marts().stream().map(MartQuery::name).toList();
    if (!marts.contains(mart)) {
      throw new ConfigurationException(
          "Cannot explain %s: there is no file marts/%1$s.sql. The marts are: %s"
              .formatted(mart, marts.isEmpty() ? "none" : String.join(", ", marts)));
    }
    String explanation =
        TrialDatabase.use(
            project,
            SourceDatabases.discover(project, sluice.terminal::note),
            (session, whole) -> ProjectCheck.explain(session, whole, mart));
    explanation.lines().forEach(sluice.terminal::say);
    return Sluice.DONE;
  }
}
