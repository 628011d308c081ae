package dev.snowfence.core.rows;

import org.jspecify.annotations.Nullable;

/**
 * What Snowflake recorded of a query that can say whose it is.
 *
 * @param database the session's, as is the schema
 */
public record QueryMetadata(
    @Nullable String tag,
    @Nullable String text,
    @Nullable String queryType,
    @Nullable String user,
    @Nullable String role,
    @Nullable String database,
    @Nullable String schema) {}
