package dev.sluice.ingest.singer.tap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * A column in the source.
 *
 * @param sqlType its type as the catalog names it
 * @param baseType the name in {@code pg_type} of its values or elements, looking through a domain
 * @param modifier the type's length, or its precision and scale, as Postgres packs them
 */
record SourceColumn(
    String name, String sqlType, String baseType, int modifier, boolean array, boolean key) {
  private static final int MODIFIER_HEADER = 4;
  private static final int MAX_PRECISION = 100;
  private static final int MAX_SCALE = 38;

  /** Returns nothing for a type that the original does not support. */
  Optional<Encoding> encoding() {
    return Optional.ofNullable(
        switch (baseType) {
          case "int2", "int4", "int8" -> Encoding.INTEGER;
          case "numeric" -> Encoding.DECIMAL;
          case "float4", "float8" -> Encoding.FLOAT;
          case "bool" -> Encoding.BOOLEAN;
          case "bit" -> modifier == 1 ? Encoding.BOOLEAN : null;
          case "date", "timestamp", "timestamptz" -> Encoding.MOMENT;
          case "hstore" -> Encoding.HSTORE;
          case "text",
              "varchar",
              "bpchar",
              "citext",
              "anyenum",
              "uuid",
              "json",
              "jsonb",
              "time",
              "timetz",
              "money",
              "inet",
              "cidr",
              "macaddr" ->
              Encoding.TEXT;
          default -> null;
        });
  }

  ObjectNode schema() {
    ObjectNode schema = SingerJson.object();
    if (encoding().isEmpty()) {
      return schema;
    }
    Encoding encoding = encoding().get();
    ArrayNode types = schema.putArray("type");
    if (!key) {
      types.add("null");
    }
    types.add(array ? "array" : encoding.jsonType);
    if (array) {
      schema.putObject("items").put("$ref", "#/definitions/" + encoding.arrayDefinition);
    } else if (encoding == Encoding.INTEGER) {
      long max =
          baseType.equals("int2")
              ? Short.MAX_VALUE
              : baseType.equals("int4") ? Integer.MAX_VALUE : Long.MAX_VALUE;
      schema.put("minimum", -max - 1).put("maximum", max);
    } else if (encoding == Encoding.DECIMAL) {
      addDecimalBounds(schema);
    } else if (encoding == Encoding.MOMENT) {
      schema.put("format", "date-time");
    } else if (encoding == Encoding.HSTORE) {
      schema.putObject("properties");
    } else if (List.of("varchar", "bpchar").contains(baseType) && modifier > 0) {
      schema.put("maxLength", modifier - MODIFIER_HEADER);
    }
    return schema;
  }

  private void addDecimalBounds(ObjectNode schema) {
    int packed = modifier - MODIFIER_HEADER;
    int precision = modifier < 0 ? MAX_PRECISION : packed >> 16;
    int scale = modifier < 0 ? MAX_SCALE : packed << 21 >> 21; // Eleven bits, with a sign.
    BigInteger bound = BigInteger.TEN.pow(Math.max(precision - scale, 0));
    schema
        .put("exclusiveMaximum", true)
        .put("maximum", bound)
        .put("multipleOf", BigDecimal.ONE.scaleByPowerOfTen(-scale))
        .put("exclusiveMinimum", true)
        .put("minimum", bound.negate());
  }
}
