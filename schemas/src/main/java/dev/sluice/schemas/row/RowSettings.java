package dev.sluice.schemas.row;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.ReadSettings;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that decides how the cells of a source become a dataset's values. */
public record RowSettings(
    List<Column> columns,
    Map<String, Instruction> instructions,
    Optional<String> time,
    Optional<String> decimal,
    List<String> nulls,
    String timeZone) {

  public static RowSettings of(Dataset dataset, ReadSettings read, ZoneId timeZone) {
    return new RowSettings(
        read.strip()
            ? dataset.columns()
            : dataset.columns().stream().map(Column::unstripped).toList(),
        dataset.instructions(),
        dataset.time(),
        read.decimal(),
        read.nulls(),
        timeZone.getId());
  }

  /** Returns the settings for streamed rows, whose text keeps its spaces. */
  public static RowSettings ofStream(Dataset dataset, ZoneId timeZone) {
    return new RowSettings(
        dataset.columns().stream().map(Column::unstripped).toList(),
        dataset.instructions(),
        dataset.time(),
        Optional.empty(),
        List.of(),
        timeZone.getId());
  }
}
