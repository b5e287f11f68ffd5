package dev.sluice.catalog.statistics;

import java.util.Map;

/**
 * The statistics of a delivery or of a whole table.
 *
 * @param name of the delivery or table
 * @param columns by today's name, in the table's order
 */
public record Profile(String name, Map<String, ColumnStatistics> columns) {}
