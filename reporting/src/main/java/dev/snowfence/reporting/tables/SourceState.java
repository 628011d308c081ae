package dev.snowfence.reporting.tables;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNullElse;

import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How polling one source of one account is going. Imports play no part in it.
 *
 * @param polledAt when the latest poll that tried it began
 * @param readAt when the latest poll that read it began, or null if none has
 * @param readTo the latest time up to which it has been read
 * @param problem what went wrong in the latest poll, or null if nothing did
 */
public record SourceState(
    String account,
    Source source,
    Instant polledAt,
    @Nullable Instant readAt,
    @Nullable Instant readTo,
    @Nullable String problem,
    @Nullable Instant problemSince) {

  public static List<SourceState> readAll(DatabaseSession session) {
    return session.list(
        Sql.of("SELECT * FROM sources ORDER BY account, source"),
        row ->
            new SourceState(
                row.getString("account"),
                Source.valueOf(row.getString("source")),
                DatabaseSession.time(row, "polled_at_ms"),
                DatabaseSession.nullableTime(row, "read_at_ms"),
                DatabaseSession.nullableTime(row, "read_to_ms"),
                row.getString("problem"),
                DatabaseSession.nullableTime(row, "problem_since_ms")));
  }

  /** One of a source's times, in order of account, for the accounts that have it. */
  public static Map<String, Instant> times(
      DatabaseSession session, Source source, Function<SourceState, @Nullable Instant> which) {
    return readAll(session).stream()
        .filter(state -> state.source == source && which.apply(state) != null)
        .collect(toImmutableMap(SourceState::account, which));
  }

  /** Partitions settle at their own pace, so the news may be older than what is known. */
  SourceState with(SourceState news) {
    SourceState latest = news.polledAt.isBefore(polledAt) ? this : news;
    return new SourceState(
        account,
        source,
        latest.polledAt,
        later(readAt, news.readAt),
        later(readTo, news.readTo),
        latest.problem,
        latest.problem == null ? null : requireNonNullElse(problemSince, latest.polledAt));
  }

  private static @Nullable Instant later(@Nullable Instant a, @Nullable Instant b) {
    return a == null || (b != null && b.isAfter(a)) ? b : a;
  }
}
