package dev.sluice.cli.wiring;

import dev.sluice.ingest.cdc.CdcFeed;
import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.postgres.PostgresSource;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Chooses the connector for each {@code cdc} source. */
public final class SourceDatabases {
  private SourceDatabases() {}

  public static List<SourceSettings.Cdc> of(Project project) {
    return project.sources().all().stream()
        .filter(SourceSettings.Cdc.class::isInstance)
        .map(SourceSettings.Cdc.class::cast)
        .toList();
  }

  public static SourceDatabase connect(Project project, SourceSettings.Cdc source) {
    return new PostgresSource(project.name(), source);
  }

  /** Returns the tables of the sources that can be reached now, and says which cannot. */
  public static List<Discovery> discover(Project project, Consumer<String> say) {
    List<Discovery> found = new ArrayList<>();
    for (SourceSettings.Cdc source : of(project)) {
      try (SourceDatabase database = connect(project, source)) {
        for (SourceTable table : database.tables()) {
          table.remarks().forEach(remark -> say.accept(table.origin() + ": " + remark));
          found.add(table.discovery(source.name()));
        }
      } catch (UnreachableException e) {
        say.accept("The source " + source.name() + " was not checked. " + e.getMessage());
      }
    }
    return found;
  }

  static List<Feed> feeds(Project project, Declarer declarer, Consumer<String> say) {
    return of(project).stream()
        .<Feed>map(
            source ->
                new CdcFeed(
                    source.name(),
                    () -> connect(project, source),
                    project.timeZone(),
                    declarer,
                    say))
        .toList();
  }
}
