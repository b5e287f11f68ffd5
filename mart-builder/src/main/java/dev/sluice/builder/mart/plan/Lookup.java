package dev.sluice.builder.mart.plan;

/** A column by which maintenance finds the rows of a table, and which so needs an index. */
public record Lookup(String table, String column, String type) {}
