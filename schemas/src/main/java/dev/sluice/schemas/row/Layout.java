package dev.sluice.schemas.row;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the cells of a source's rows map to a dataset.
 *
 * @param format the format that the rows were read in
 * @param fields the name of each cell of a row
 * @param columnCells for each of the dataset's columns, in the project's order, the index of its
 *     cell or {@link #LACKING}
 * @param instructionCell the index of the instruction's cell, or {@link #LACKING}
 * @param delimiter joins the cells into the record's text, where a row does not carry that itself
 */
public record Layout(
    ReadSettings.Format format,
    List<String> fields,
    List<Integer> columnCells,
    int instructionCell,
    String delimiter) {
  public static final int LACKING = -1;

  /** Returns the layout of typed rows with one cell for each of a dataset's columns. */
  public static Layout of(Dataset dataset) {
    List<String> names = dataset.columns().stream().map(Column::name).toList();
    return new Layout(
        ReadSettings.Format.JSONL,
        names,
        IntStream.range(0, names.size()).boxed().toList(),
        LACKING,
        ",");
  }
}
