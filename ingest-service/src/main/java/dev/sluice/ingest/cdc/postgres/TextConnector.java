package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.Database;
import dev.sluice.ingest.cdc.engine.Change;
import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's connector for Postgres, made to pass every value on as Postgres prints it. Its own
 * conversions cannot carry all values: arrays of several dimensions, say, or months in an interval.
 */
public final class TextConnector extends PostgresConnector {
  /** In these settings Postgres prints values in their canonical form. */
  static final String PRINTING =
      "SET TimeZone = 'UTC'; SET IntervalStyle = postgres; SET bytea_output = hex; SET extra_float_digits = 1; SET lc_monetary = 'C'; SET search_path = pg_catalog";

  /**
   * Returns the settings for an {@link dev.sluice.ingest.cdc.engine.Engine}. The publications
   * exist, and the slot was made after them. Only messages with the slot's name as their prefix are
   * marks.
   */
  public static Map<String, String> settings(
      Database database, String slot, List<String> publications) {
    Map<String, String> settings = new HashMap<>();
    Map<String, String> renamed =
        Map.of("PGHOST", "hostname", "PGPORT", "port", "PGDBNAME", "dbname");
    database
        .driverSettings()
        .forEach((key, value) -> settings.put("database." + renamed.getOrDefault(key, key), value));
    settings.putIfAbsent("database.user", System.getProperty("user.name"));
    settings.put("connector.class", TextConnector.class.getName());
    settings.put("plugin.name", "pgoutput");
    settings.put("slot.name", slot);
    settings.put("slot.max.retries", "1");
    settings.put("slot.retry.delay.ms", "500");
    settings.put("publication.name", String.join(",", publications));
    settings.put("message.prefix.include.list", slot);
    settings.put("converters", "text");
    settings.put("text.type", Columns.class.getName());
    return settings;
  }

  @Override
  public Class<Task> taskClass() {
    return Task.class;
  }

  /** The caller has connected already, and says better what is wrong. */
  @Override
  protected void validateConnection(Map<String, ConfigValue> values, Configuration config) {}

  /** Has the decoder take every value for text. */
  public static final class Task extends PostgresConnectorTask {
    @Override
    protected ReplicationConnection buildReplicationConnection(
        PostgresConnection catalog, PostgresSchema schema, PostgresConnectorConfig config)
        throws SQLException {
      TypeRegistry allText =
          new TypeRegistry(catalog, Set.of("pg_catalog")) {
            private final PostgresType text = super.get("pg_catalog", "text");

            @Override
            public PostgresType get(String schemaName, String typeName) {
              return text;
            }
          };
      ReplicationConnection connection =
          ReplicationConnection.builder(config)
              .withSlot(config.slotName())
              // Debezium looks for one publication, and passes the whole list on to Postgres.
              .withPublication(config.publicationName().split(",", -1)[0])
              .withPublicationAutocreateMode(PostgresConnectorConfig.AutoCreateMode.DISABLED)
              .withTableFilter(config.getTableFilters())
              .withPlugin(PostgresConnectorConfig.LogicalDecoder.PGOUTPUT)
              .dropSlotOnClose(false)
              .statusUpdateInterval(Duration.ofSeconds(5))
              .withTypeRegistry(allText)
              .withSchema(schema)
              .jdbcMetadataConnection(catalog)
              .build();
      // A reader that is paused or cut off has to let go of the slot when it loses its other locks.
      ((JdbcConnection) connection).execute(PRINTING, "SET wal_sender_timeout = '20s'");
      return connection;
    }
  }

  /** Gives every column the schema of text, without the default that would stand in for a NULL. */
  public static final class Columns implements CustomConverter<SchemaBuilder, RelationalColumn> {
    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(
        RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
      SchemaBuilder text =
          new SchemaBuilder(org.apache.kafka.connect.data.Schema.Type.STRING) {
            @Override
            public SchemaBuilder defaultValue(Object ignored) {
              return this;
            }
          };
      registration.register(text.optional(), Columns::convert);
    }

    private static @Nullable Object convert(@Nullable Object value) {
      return value == null
              || value instanceof String
              || !UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value)
          ? value
          : Change.UNCHANGED;
    }
  }
}
