package dev.sluice.schemas.batch;

import java.util.ArrayList;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Layout;
import java.util.List;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.row.RowSettings;

/**
 * The fields that a delivery says something about.
 *
 * @param width the number of fields that the dataset had at the time
 * @param lacking the ids of those that the delivery leaves as they were
 */
public record Coverage(int width, List<Integer> lacking) {
  public static Coverage of(Definition definition, RowSettings settings, Layout layout) {
    List<String> columns = settings.columns().stream().map(Column::name).toList();
    List<Integer> lacking = new ArrayList<>();
    for (int id = 0; id < definition.fields().size(); id++) {
      int column = columns.indexOf(definition.fields().get(id).name());
      if (column < 0 || (definition.mode() == Mode.MUTATION && layout.columnCells().get(column) == Layout.LACKING)) {
        lacking.add(id);
      }
    }
    return new Coverage(definition.fields().size(), lacking);
  }

  public boolean has(int field) {
    return field < width && (lacking.isEmpty() || !lacking.contains(field));
  }
}
