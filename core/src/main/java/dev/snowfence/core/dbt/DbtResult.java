package dev.snowfence.core.dbt;

import org.jspecify.annotations.Nullable;

/**
 * What dbt says of one model that it tried to build.
 *
 * @param queryId of its main statement; null where dbt gives none, as for a microbatch model
 */
public record DbtResult(String model, boolean succeeded, @Nullable String queryId) {}
