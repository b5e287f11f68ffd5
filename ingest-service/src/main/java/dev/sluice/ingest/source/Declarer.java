package dev.sluice.ingest.source;

import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import java.util.List;

/** Gives tables to what a source has discovered. Any thread may call it. */
public interface Declarer {
  /**
   * Makes or evolves the datasets' tables, and the marts that waited for them. It changes nothing
   * if they are known as they are. A column keeps its type if that is wider than the discovered
   * one.
   *
   * @return the datasets in the order given. Each column names its field in {@code from}
   * @throws ConfigurationException if a name is taken, or a change could lose data
   */
  List<Dataset> declare(List<Discovery> discoveries);

  default Dataset declare(Discovery discovery) {
    return declare(List.of(discovery)).get(0);
  }
}
