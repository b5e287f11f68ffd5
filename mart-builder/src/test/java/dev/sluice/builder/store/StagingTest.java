package dev.sluice.builder.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.plan.Steps;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Micros;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest {
  private static final UUID BATCH = new UUID(1, 2);

  private final MemoryStore store = new MemoryStore();
  private final Staging staging = new Staging(store);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 5, 9})
  void theStepsSeeEveryRowOnceWhateverItsSlicesAndLeaveNothing(int stepBits) {
    int line = 0;
    for (int sliceBits : List.of(0, 4, 4, 6, 8)) {
      staging.add(BATCH, sliceBits, line, pack(line, line + 500));
      line += 500;
    }
    Plan plan =
        new Plan(
            BATCH, 0, null, 1, 0, null, List.of(), new Steps(stepBits, 8, true), Optional.empty());

    List<Long> seen = new ArrayList<>();
    for (int step = 0; step < plan.steps().count(); step++) {
      HashRange range = plan.steps().range(step);
      staging.read(
          plan,
          range,
          row -> {
            assertThat(range.contains(row.hash())).isTrue();
            seen.add(row.line());
          });
      staging.release(BATCH, range);
    }

    assertThat(seen.stream().sorted().toList())
        .isEqualTo(LongStream.range(0, line).boxed().toList());
    assertThat(store.entries).isEmpty();
  }

  @Test
  void stepsAndSlicesGetFinerAsABatchGrows() {
    assertThat(Steps.of(1000, 0, false)).isEqualTo(new Steps(0, 4, false));
    assertThat(Steps.of(40 << 20, 0, false)).isEqualTo(new Steps(4, 4, true));
    assertThat(Steps.of(4L << 30, 0, false)).isEqualTo(new Steps(11, 10, true));
    // A few changes to a large table are looked up, unless they speak for every key.
    assertThat(Steps.of(1 << 20, 1 << 30, false)).isEqualTo(new Steps(0, 4, false));
    assertThat(Steps.of(1 << 20, 1 << 30, true)).isEqualTo(new Steps(9, 4, true));
  }

  @Test
  void keepsItsStoredFormat() {
    staging.add(BATCH, 4, 9, pack(7, 8));

    assertThat(store.dump())
        .containsExactly( // Version, batch, end of the slice, its fineness, offset; then hash,
            // length, label, key and cells.
            "01"
                + "00000000000000010000000000000002"
                + "4000000000000000"
                + "04"
                + "0000000000000009"
                + " 3ffceb2a57aad04f"
                + "0000000000000012"
                + "00077fffffffffffffff00"
                + "026b37"
                + "03726f77");
  }

  @Test
  void refusesSlicesOfALaterFormat() {
    store.put(new byte[] {2, 0}, new byte[0]);
    assertThatThrownBy(() -> new Staging(store))
        .hasMessageContaining("a newer release of Sluice wrote it (format 2");
  }

  private static byte[] pack(int fromLine, int toLine) {
    ByteWriter packed = new ByteWriter();
    for (int line = fromLine; line < toLine; line++) {
      ByteWriter key = new ByteWriter().put("k" + line);
      StagedRow.write(
          packed,
          HashRange.hash(key.array(), key.size()),
          new StagedRow.Label(StagedRow.Kind.PUT, line, Micros.NEVER, 0),
          key,
          new ByteWriter().put("row"));
    }
    return packed.toArray();
  }
}
