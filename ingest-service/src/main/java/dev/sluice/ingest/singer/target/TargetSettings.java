package dev.sluice.ingest.singer.target;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.ingest.singer.load.LoadRules;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.Login;
import dev.sluice.ingest.singer.table.Flavor;
import dev.sluice.ingest.singer.table.Stamp;
import dev.sluice.ingest.singer.table.TableStyle;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The config of any of the three targets that go by this name. Its keys tell which.
 *
 * @param url holds the password
 * @param readers the roles that may read the tables
 */
public record TargetSettings(
    String url,
    String schema,
    LoadRules rules,
    boolean echoesState,
    List<String> readers,
    List<String> sqlBefore,
    List<String> sqlAfter) {
  public static TargetSettings read(Config config) {
    config.accept("disable_collection");
    if (config.value("postgres_database").isPresent()) {
      return datamill(config);
    }
    if (config.value("dbname").isPresent()) {
      return pipelinewise(config);
    }
    if (config.value("database").isPresent() || config.value("sqlalchemy_url").isPresent()) {
      return meltano(config);
    }
    throw config.refuse(
        "database", "it is missing, and so are 'postgres_database', 'dbname' and 'sqlalchemy_url'");
  }

  @Override
  public String toString() {
    return schema;
  }

  private static TargetSettings datamill(Config config) {
    Login login =
        Login.read(config, "postgres_", "postgres_username", config.required("postgres_database"))
            .with("ApplicationName", config.text("application_name"));
    for (String option : List.of("sslmode", "sslcert", "sslkey", "sslrootcert")) {
      login = login.with(option, config.text("postgres_" + option));
    }
    config.accept("add_upsert_indexes");
    boolean validate = config.flag("invalid_records_detect", true);
    int threshold = config.number("invalid_records_threshold", 0);
    List<Stamp> stamps =
        List.of(Stamp.RECEIVED_AT, Stamp.BATCHED_AT, Stamp.SEQUENCE, Stamp.TABLE_VERSION);
    return new TargetSettings(
        login.url(),
        schema(config, "postgres_schema", config.text("postgres_schema").orElse("public")),
        new LoadRules(
            new TableStyle(Flavor.DATAMILL, stamps, Integer.MAX_VALUE, "__", false),
            config.flag("persist_empty_tables", false),
            config.flag("hard_delete", false),
            LoadRules.Activation.DELETES,
            validate,
            validate ? Math.max(threshold - 1, 0) : Long.MAX_VALUE,
            config.number("max_batch_rows", Integer.MAX_VALUE),
            false),
        config.flag("state_support", true),
        List.of(),
        sql(config, "before_run_sql"),
        sql(config, "after_run_sql"));
  }

  private static TargetSettings meltano(Config config) {
    if (config.object("ssh_tunnel").path("enable").asBoolean()) {
      throw config.refuse(
          "ssh_tunnel",
          "Sluice opens no tunnel; open one with ssh -L, and name its end under 'host' and 'port'");
    }
    if (!config.object("stream_maps").isEmpty()) {
      throw config.refuse(
          "stream_maps",
          "Sluice does not apply them, and they may hide private fields; move them to the tap or to a mapper");
    }
    if (config.text("load_method").filter("overwrite"::equals).isPresent()) {
      config.ignore("load_method");
    }
    config.accept("use_copy", "dialect+driver", "sanitize_null_text_characters");
    boolean metadata = config.flag("add_record_metadata", true);
    boolean hardDelete = config.flag("hard_delete", false);
    boolean activate = config.flag("activate_version", true);
    boolean activates = config.flag("process_activate_version_messages", true) && activate;
    int depth = config.number("flattening_max_depth", 0);
    return new TargetSettings(
        config
            .text("sqlalchemy_url")
            .map(url -> url.replaceFirst("^(postgres(?:ql)?)\\+\\w+", "$1"))
            .orElseGet(() -> meltanoLogin(config).url()),
        schema(
            config, "default_target_schema", config.text("default_target_schema").orElse("melty")),
        new LoadRules(
            new TableStyle(
                Flavor.MELTANO,
                metadata ? List.of(Stamp.values()) : List.of(),
                config.flag("flattening_enabled", false) ? depth : 0,
                config.text("flattening_separator").orElse("__"),
                config.flag("interpret_content_encoding", false)),
            true,
            hardDelete,
            activates && hardDelete
                ? LoadRules.Activation.DELETES
                : activates && metadata ? LoadRules.Activation.MARKS : LoadRules.Activation.IGNORED,
            config.flag("validate_records", true),
            0,
            config.number("batch_size_rows", Integer.MAX_VALUE),
            false),
        true,
        List.of(),
        List.of(),
        List.of());
  }

  private static Login meltanoLogin(Config config) {
    Login login = Login.read(config, "", "user", config.required("database"));
    if (config.flag("ssl_enable", false)) {
      login =
          login
              .with("sslmode", Optional.of(config.text("ssl_mode").orElse("verify-full")))
              .with("sslrootcert", file(config, "ssl_certificate_authority"));
    }
    if (config.flag("ssl_client_certificate_enable", false)) {
      login =
          login
              .with("sslcert", file(config, "ssl_client_certificate"))
              .with("sslkey", file(config, "ssl_client_private_key"));
    }
    return login;
  }

  private static TargetSettings pipelinewise(Config config) {
    Set<String> schemas = new TreeSet<>(config.text("default_target_schema").stream().toList());
    Set<String> readers = new TreeSet<>();
    for (String key :
        List.of(
            "default_target_schema_select_permissions",
            "default_target_schema_select_permission")) {
      config.value(key).ifPresent(roles -> addRoles(roles, readers));
    }
    for (JsonNode mapping : config.object("schema_mapping")) {
      schemas.add(mapping.path("target_schema").asText());
      addRoles(mapping.path("target_schema_select_permissions"), readers);
      if (!mapping.path("indices").isEmpty()) {
        config.ignore("schema_mapping.*.indices");
      }
    }
    if (schemas.size() != 1) {
      throw config.refuse(
          "default_target_schema",
          "together with 'schema_mapping' it has to name one schema, not "
              + schemas
              + "; run a target for each");
    }
    boolean hardDelete = config.flag("hard_delete", false);
    boolean metadata = config.flag("add_metadata_columns", false) || hardDelete;
    config.accept("flush_all_streams");
    if (config.flag("primary_key_required", false)) {
      config.ignore("primary_key_required");
    }
    return new TargetSettings(
        Login.read(config, "", "user", config.required("dbname")).withSsl(config).url(),
        schema(config, "default_target_schema", schemas.iterator().next().toLowerCase(Locale.ROOT)),
        new LoadRules(
            new TableStyle(
                Flavor.PIPELINEWISE,
                metadata
                    ? List.of(Stamp.EXTRACTED_AT, Stamp.BATCHED_AT, Stamp.DELETED_AT)
                    : List.of(),
                config.number("data_flattening_max_level", 0),
                "__",
                false),
            true,
            hardDelete,
            LoadRules.Activation.DELETES,
            config.flag("validate_records", false),
            0,
            config.number("batch_size_rows", Integer.MAX_VALUE),
            false),
        true,
        List.copyOf(readers),
        List.of(),
        List.of());
  }

  private static void addRoles(JsonNode roles, Set<String> readers) {
    (roles.isTextual() ? Stream.of(roles) : roles.valueStream())
        .forEach(role -> readers.add(role.asText().toLowerCase(Locale.ROOT)));
  }

  /** The schema also names Kafka's topics, and with a suffix the ledger. */
  private static String schema(Config config, String key, String name) {
    if (!name.matches("(?!pg_)\\w[\\w.-]{0,57}(?<!_meta)")) {
      throw config.refuse(
          key,
          Excerpt.of(name)
              + " must be up to 58 letters, digits, '_', '-' and '.', and neither start with pg_ nor end in _meta");
    }
    return name;
  }

  private static Optional<String> file(Config config, String key) {
    Optional<String> path = config.text(key);
    if (path.filter(text -> text.contains("-----BEGIN")).isPresent()) {
      throw config.refuse(key, "put the text in a file, and give its path");
    }
    return path.map(Config::expandHome);
  }

  private static List<String> sql(Config config, String key) {
    List<String> scripts = new ArrayList<>(config.text(key).stream().toList());
    Optional<String> file = config.text(key + "_file");
    try {
      if (file.isPresent()) {
        scripts.add(Files.readString(Path.of(file.get())));
      }
    } catch (IOException e) {
      throw config.refuse(key + "_file", "it cannot be read: " + e);
    }
    return scripts;
  }
}
