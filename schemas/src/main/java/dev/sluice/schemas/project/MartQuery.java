package dev.sluice.schemas.project;

/** The text of {@code marts/NAME.sql}. */
public record MartQuery(String name, String sql) {}
