package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One project of one supplier, which becomes a dataset.
 *
 * @param dataset how the names of DiDo's tables start
 * @param olderLayout whether its settings stand directly under the supplier
 * @param indexes by name, each with its columns and their directions
 * @param prefix a file of Markdown that starts its documentation
 * @param suffix one that ends it
 */
record Supply(
    String supplier,
    String dataset,
    boolean olderLayout,
    MetaFile meta,
    List<Attribute> attributes,
    Map<String, Setting> indexes,
    Optional<String> prefix,
    Optional<String> suffix,
    Handling handling,
    List<DidoDelivery> deliveries) {

  Optional<Attribute> attribute(String name) {
    return attributes.stream().filter(attribute -> attribute.name().equals(name)).findAny();
  }
}
