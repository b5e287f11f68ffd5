package dev.sluice.builder.mart;

import dev.sluice.builder.table.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * What Postgres makes of a mart's query. It is stored in the ledger as JSON.
 *
 * @param columns those of the result
 * @param inputs the datasets and marts that it reads, directly or through views
 * @param relations all tables and views that it reads, by qualified name
 * @param untracked whether it reads something that changes without Sluice's knowledge
 * @param opaque a function that makes it so
 * @param clock whether its result depends on the time, or on chance
 * @param resolved its text as Postgres prints it
 * @param aggregates the aggregate and window functions that it calls
 */
record Analysis(
    List<TableColumn> columns,
    List<String> inputs,
    List<String> relations,
    boolean untracked,
    Optional<String> opaque,
    boolean clock,
    String resolved,
    List<String> aggregates) {}
