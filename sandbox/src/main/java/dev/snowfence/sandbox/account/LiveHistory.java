package dev.snowfence.sandbox.account;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the QUERY_HISTORY table functions know: unfinished queries, and the last week's. */
public final class LiveHistory {
  public static final Duration WINDOW = Duration.ofDays(7);

  private static final Pattern VIEW_ONLY =
      Pattern.compile(
          "(WAREHOUSE|DATABASE|SCHEMA|USER_DATABASE|USER_SCHEMA)_ID|ROLE_TYPE|QUERY_LOAD_PERCENT"
              + "|PARTITIONS_.*|BYTES_(SPILLED_.*|WRITTEN|DELETED|READ_FROM_RESULT|SENT_OVER_.*)"
              + "|PERCENTAGE_SCANNED_FROM_CACHE|ROWS_(UPDATED|DELETED|UNLOADED)"
              + "|CHILD_QUERIES_WAIT_TIME|SECONDARY_ROLE_STATS|LIST_EXTERNAL_FILES_TIME");

  public static final List<ResultColumn> COLUMNS =
      Stream.concat(
              SimulatedView.QUERY_HISTORY.columns().stream()
                  .filter(column -> !VIEW_ONLY.matcher(column.name()).matches()),
              ResultColumn.listOf("LIST_EXTERNAL_FILE_TIME:int").stream())
          .toList();

  private final Map<String, SimulatedQuery> unfinished = new LinkedHashMap<>();
  private final NavigableMap<Instant, List<SimulatedQuery>> byEnd = new TreeMap<>();

  void started(SimulatedQuery query) {
    unfinished.put(query.id(), query);
  }

  void ended(SimulatedQuery query, Instant at) {
    unfinished.remove(query.id());
    byEnd.computeIfAbsent(at, time -> new ArrayList<>()).add(query);
    byEnd.headMap(at.minus(WINDOW)).clear();
  }

  public Optional<SimulatedQuery> unfinished(String id) {
    return Optional.ofNullable(unfinished.get(id));
  }

  /** Unfinished queries, if the range has no end, and then the most recently ended. */
  public List<SimulatedRow> rows(
      Instant from, @Nullable Instant until, Predicate<SubmittedStatement> visible, int limit) {
    List<SimulatedQuery> found = new ArrayList<>(until == null ? unfinished.values() : List.of());
    if (until == null || !until.isBefore(from)) {
      byEnd
          .subMap(from, true, requireNonNullElse(until, Instant.MAX), true)
          .descendingMap()
          .values()
          .forEach(found::addAll);
    }
    return found.stream()
        .filter(query -> visible.test(query.job()))
        .limit(limit)
        .map(LiveHistory::row)
        .toList();
  }

  private static SimulatedRow row(SimulatedQuery query) {
    SimulatedRow row = query.row();
    if (query.end().isPresent()) {
      return query.error().isPresent() ? row.set("EXECUTION_STATUS", "FAILED_WITH_ERROR") : row;
    }
    // Snowflake does not document an unfinished query's figures, so none of these is usable.
    return row.set("EXECUTION_STATUS", query.execution().isPresent() ? "RUNNING" : "QUEUED")
        .set("QUERY_TYPE", "UNKNOWN")
        .set("END_TIME", Instant.EPOCH)
        .set("TOTAL_ELAPSED_TIME", -query.start().toEpochMilli())
        .set("BYTES_SCANNED", 0)
        .set("CREDITS_USED_CLOUD_SERVICES", 0);
  }
}
