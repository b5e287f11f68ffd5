package dev.sluice.builder.statistics;

import dev.sluice.builder.history.Cells;
import dev.sluice.builder.history.Change;
import dev.sluice.builder.plan.Plan;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Summarizes the rows that a key partition loads in one step. */
public final class StepStatistics {
  private static final int MIN_SAMPLE_SIZE = 256;

  private final @Nullable ColumnSummary[] summaries;

  /** Of each field, the kind whose other spellings of one value must be made equal. */
  private final ColumnType.Kind[] spellings;

  public StepStatistics(Plan plan, int partition, int step) {
    List<Integer> fields = DeliveryStatistics.measuredFields(plan);
    summaries = new ColumnSummary[fields.isEmpty() ? 0 : Collections.max(fields) + 1];
    spellings = new ColumnType.Kind[summaries.length];
    int sampleSize = Math.max(MIN_SAMPLE_SIZE, ColumnSummary.SAMPLE_SIZE / plan.steps().count());
    for (int field : fields) {
      ColumnType type = plan.definition().fields().get(field).type();
      long rows = plan.action().subject().orElseThrow().traits().rows();
      summaries[field] =
          new ColumnSummary(
              type, rows, new Sample(sampleSize, Objects.hash(step, partition, field)));
      spellings[field] = type.precision() > 0 ? ColumnType.Kind.TEXT : type.kind();
    }
  }

  public void add(byte[] row) {
    Cells cells = new Cells(row);
    for (int field = 0; field < summaries.length; field++) {
      cells.next();
      ColumnSummary summary = summaries[field];
      if (summary == null) {
        continue;
      }
      if (cells.isMissing()) {
        summary.addMissing();
      } else {
        summary.add(row, cells.valueFrom(spellings[field]), cells.valueTo(spellings[field]), 1);
      }
    }
  }

  /** Hands over a change for each column that is measured. */
  public void sendTo(Consumer<Change> changes) {
    for (int field = 0; field < summaries.length; field++) {
      ColumnSummary summary = summaries[field];
      if (summary != null) {
        ByteWriter out = new ByteWriter();
        summary.write(out);
        changes.accept(new Change(Change.Kind.MEASURED, field, 0, 0, out.toArray()));
      }
    }
  }
}
