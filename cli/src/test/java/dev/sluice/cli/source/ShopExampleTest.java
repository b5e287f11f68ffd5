package dev.sluice.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShopExampleTest {
  private static final String MART = "marts/sales_per_city.sql";

  @Test
  void theMartFollowsTheShop(@TempDir Path directory) throws Exception {
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, read("source/tables.sql"), "")) {
      shop.project.environment.put("SHOP_DATABASE", shop.url);
      shop.project.define(read("sluice.yaml").replace("name: shop\n", "")).write(MART, read(MART));
      shop.project.serving();
      shop.run();
      assertThat(shop.project.rows("TABLE sales_per_city ORDER BY city"))
          .containsExactly("Bergen,2,759.00", "Oslo,3,292.50");

      shop.sql(read("source/changes.sql"));
      shop.run();
      assertThat(shop.project.rows("TABLE sales_per_city ORDER BY city"))
          .containsExactly("Oslo,4,1221.50", "Tromsø,1,89.50");
    }
  }

  private static String read(String file) throws IOException {
    return Files.readString(Path.of(System.getProperty("sluice.root"), "examples/shop", file));
  }
}
