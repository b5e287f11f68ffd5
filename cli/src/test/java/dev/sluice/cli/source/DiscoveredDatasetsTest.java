package dev.sluice.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Datasets that a source finds while Sluice runs, as the commands see them. */
class DiscoveredDatasetsTest {
  private static final String SOURCES =
      """
      sources:
        shop: {debezium_topics: 'no-such-topic', prefix: shop_}
        crm: {debezium_topics: 'no-such-topic'}
      """;

  @TempDir Path directory;

  @Test
  void aMartWaitsForItsTableAndCommandsKnowTheDataset() throws Exception {
    try (TestProject project =
        new TestProject(directory, SOURCES + "datasets: {shop_orders: {exclude: [Secret]}}")) {
      project.write("marts/totals.sql", "SELECT count(*) AS n FROM shop_orders");
      project.write("marts/twice.sql", "SELECT 2 * n AS n FROM totals");

      assertThat(project.sluice("check").expect(0).out()).contains("marts/totals.sql", "waits");
      declare(project);
      assertThat(project.sluice("status").expect(0).out()).contains("Mart totals", "stale");
      Dataset orders = declare(project, orders("shop", "public.Orders", "bigint")).get(0);

      assertThat(orders.columns()).extracting(Column::name).containsExactly("id");
      assertThat(project.value("SELECT n FROM twice")).isEqualTo("0");
      assertThat(project.sluice("check").expect(0).out()).doesNotContain("waits");
      project.sluice("rejects", "shop_orders").expect(0);
      project.sluice("verify").expect(0);
      assertThat(project.deliver("shop_orders", "a.csv", "id\n1\n").expect(2).err())
          .contains("take no deliveries");
    }
  }

  @Test
  void aNarrowerTypeKeepsTheColumnAndASecondTableOfOneNameIsRefused() throws Exception {
    try (TestProject project = new TestProject(directory, SOURCES)) {
      declare(project, orders("crm", "public.Orders", "bigint"));

      assertThat(
              declare(project, orders("crm", "public.Orders", "integer"))
                  .get(0)
                  .columns()
                  .get(0)
                  .type())
          .hasToString("bigint");
      assertThatThrownBy(() -> declare(project, orders("crm", "sales.Orders", "bigint")))
          .isInstanceOf(ConfigurationException.class)
          .hasMessageContainingAll("public.Orders", "sales.Orders", "'prefix'");
    }
  }

  private static Discovery orders(String source, String origin, String keyType) {
    return new Discovery(
        source,
        origin,
        "Orders",
        List.of(
            new Discovery.Field("id", ColumnType.parse(keyType)),
            new Discovery.Field("secret", ColumnType.parse("text"))),
        List.of("id"));
  }

  private static List<Dataset> declare(TestProject project, Discovery... discoveries) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    try (Workshop workshop =
        new Workshop(
            project.project(), new Terminal(nowhere, nowhere, false), new SimpleMeterRegistry())) {
      workshop.declare();
      return workshop.declarer().declare(List.of(discoveries));
    }
  }
}
