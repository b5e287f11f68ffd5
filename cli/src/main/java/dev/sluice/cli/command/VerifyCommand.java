package dev.sluice.cli.command;

import dev.sluice.builder.verify.Finding;
import dev.sluice.builder.verify.Verifier;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description = "Check every history and the ledger, and recompute every mart.")
final class VerifyCommand extends ProjectCommand {
  @Override
  int run(Project project) {
    List<Finding> findings;
    try (Stack stack = new Stack(project)) {
      findings = sluice.reading(stack, session -> new Verifier(session).run()).orElse(List.of());
    }
    for (Finding finding : findings) {
      sluice.terminal.say(
          "%s %s: %s"
              .formatted(words(finding.subject()), finding.name(), words(finding.outcome())));
      finding.details().forEach(detail -> sluice.terminal.say("  " + detail));
    }
    if (findings.isEmpty()) {
      sluice.terminal.say("Nothing has been loaded yet");
    }
    return Sluice.exitCode(findings.stream().noneMatch(Finding::failed));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
