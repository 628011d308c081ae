package dev.snowfence.reporting.advice.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.ResultCursor;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredQueries;
import dev.snowfence.reporting.tables.DagRuns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One unsorted pass over the queries. Each column read is dear, so a row reads only what it needs.
 */
final class QueryTableScan {
  /** Shorter statements add nothing to a run's time, unless they tell what kind of run it is. */
  private static final long NOTABLE_MS = 1_000;

  private static final ImmutableSet<String> BUILT = ImmutableSet.of("model", "snapshot", "");

  private static final ImmutableSet<String> CHANGES_ROWS =
      ImmutableSet.of("MERGE", "INSERT", "DELETE", "UPDATE");

  /** What a label set says of its queries. */
  private record Origin(WarehouseWorkload workload, QueryInitiator source, @Nullable String dag) {}

  private record Run(@Nullable String dag, long dagRunId, @Nullable String invocation) {
    String name() {
      return DagRuns.runOf(dag, dagRunId, invocation).name();
    }
  }

  private final DatabaseSession session;
  private final Function<String, AccountUsage> accounts;
  private final Map<String, ImmutableSortedSet<String>> singletons = new HashMap<>();
  private final Map<Run, String> runNames = new HashMap<>();
  private final Map<Long, Origin> origins = new HashMap<>();

  QueryTableScan(DatabaseSession session, Function<String, AccountUsage> accounts) {
    this.session = session;
    this.accounts = accounts;
    // The plus keeps SQLite from reading by the index, which is slower than a sort.
    session.scan(
        Sql.of(
            """
            SELECT account, warehouse, workload, workload_name, workload_kind, node_type, target,
              dynamic_table, id, dag, role_name, user_name
            FROM label_sets ORDER BY +hash
            """),
        row -> {
          WorkloadKind kind = WorkloadKind.valueOf(row.textOrEmpty(5));
          WarehouseWorkload workload = workload(kind, row);
          String dag = row.text(10);
          origins.put(row.number(9), new Origin(workload, source(workload, kind, dag, row), dag));
        });
  }

  private WarehouseWorkload workload(WorkloadKind kind, ResultCursor row) {
    AccountUsage account = accounts.apply(row.textOrEmpty(1));
    WarehouseUsage warehouse = account.warehouse(row.textOrEmpty(2));
    boolean isDbt = kind == WorkloadKind.DBT_NODE;
    return warehouse.workloads.computeIfAbsent(
        row.text(3),
        id ->
            new WarehouseWorkload(
                account,
                warehouse,
                id,
                row.textOrEmpty(4),
                isDbt,
                isDbt && BUILT.contains(row.textOrEmpty(6)),
                row.text(7),
                row.text(8),
                new ArrayList<>(1)));
  }

  private QueryInitiator source(
      WarehouseWorkload workload, WorkloadKind kind, @Nullable String dag, ResultCursor row) {
    String role = row.text(11);
    String user = row.text(12);
    QueryInitiator.Key key = QueryInitiator.Key.of(kind, workload.id(), dag, user);
    QueryInitiator source =
        workload
            .warehouse()
            .source(key, dag != null || workload.isDbt() ? key.id() : workload.name());
    if (role != null) {
      source.roles = with(source.roles, role);
      workload.runsAs(role);
    }
    if (user != null) {
      source.users = with(source.users, user);
    }
    return source;
  }

  /** Most sources have one user and one role, and share those sets. */
  private ImmutableSortedSet<String> with(ImmutableSortedSet<String> names, String name) {
    if (names.isEmpty()) {
      return singletons.computeIfAbsent(name, ImmutableSortedSet::of);
    }
    return names.contains(name)
        ? names
        : ImmutableSortedSet.<String>naturalOrder().addAll(names).add(name).build();
  }

  void read(SpendFilter period) {
    Map<Long, QueryTraits> traits = QueryTraits.readAll(session);
    boolean isAllTime = period.coversAllTime();
    session.scan(
        Sql.of(
                """
                SELECT traits, label_set, started_at_ms, elapsed_ms, execution_ms, nanocredits,
                  CASE WHEN queued_ms > 0 OR bytes_spilled_remote > 0 THEN 1 ELSE 0 END,
                  queued_ms, bytes_spilled_remote, dag_run_id, partitions_scanned, partitions_total,
                  bytes_spilled_local, packed_invocation
                FROM query_rows WHERE
                """)
            .then(StoredQueries.near(period.onHours())),
        row -> {
          QueryTraits own = requireNonNull(traits.get(row.number(1)));
          if (own.nanocreditsPerHour() > 0 || row.number(6) > 0) {
            long startedAt = row.number(3);
            if (isAllTime || period.covers(own.firstHourMs(startedAt))) {
              add(row, own, startedAt);
            }
          }
        });
  }

  private void add(ResultCursor row, QueryTraits traits, long startedAt) {
    Origin origin = requireNonNull(origins.get(row.number(2)));
    WarehouseWorkload workload = origin.workload;
    QueryInitiator source = origin.source;
    source.hasRun = true;
    WarehouseUsage warehouse = workload.warehouse();
    long end = startedAt + row.number(4);
    long start = end - row.number(5);
    String table = workload.table();
    if (table == null) {
      warehouse.addWork(source, start, end);
    } else {
      long lag = traits.targetLagSeconds();
      warehouse
          .refreshes
          .computeIfAbsent(table, name -> new ArrayList<>())
          .add(new WarehouseUsage.Refresh(start, end, lag == 0 ? null : lag));
    }
    long rate = traits.nanocreditsPerHour();
    if (rate > 0) {
      warehouse.recordRate(rate, end);
    }
    long successMs = traits.succeeded() ? end - startedAt : -1;
    warehouse.longestSuccessMs = Math.max(warehouse.longestSuccessMs, successMs);
    boolean isOverloaded = row.number(7) == 1;
    if (isOverloaded || traits.cluster() > 1) {
      warehouse.addQueueing(
          start, end, isOverloaded ? row.number(8) : 0, traits.cluster(), workload.isDbt());
    }
    boolean spills = isOverloaded && row.number(9) > 0;
    if (spills || workload.isModel()) {
      boolean changesRows = CHANGES_ROWS.contains(traits.type());
      if (spills || changesRows || end - start >= NOTABLE_MS) {
        long dagRunId = row.number(10);
        String invocation = dagRunId == DagRuns.NONE ? row.identity(14) : null;
        workload
            .account()
            .add(
                new RunProfile(
                    workload,
                    runNames.computeIfAbsent(new Run(origin.dag, dagRunId, invocation), Run::name),
                    traits.size(),
                    rate,
                    Math.min(start, end - successMs),
                    end,
                    end - start,
                    row.number(6),
                    successMs >= 0,
                    traits.fullRefresh(),
                    changesRows,
                    row.number(11),
                    row.number(12),
                    row.number(13) > 0,
                    spills));
      }
    }
  }
}
