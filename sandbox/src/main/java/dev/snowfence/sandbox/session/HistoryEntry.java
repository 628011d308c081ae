package dev.snowfence.sandbox.session;

import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A client's own statement in the query history: billed to a warehouse only if it needs one. */
public final class HistoryEntry {
  /** How long a statement on a view, table or table function keeps its warehouse busy. */
  private static final Duration SELECT_TIME = Duration.ofSeconds(3);

  private final SimulatedAccount account;
  private final SubmittedStatement job;
  private @Nullable SimulatedQuery onWarehouse;

  public HistoryEntry(SimulatedSession session, String sql, String tag) {
    this.account = session.account();
    this.job =
        SubmittedStatement.on(session.warehouse().orElse(""), Duration.ZERO)
            .by(session.user())
            .as(session.role())
            .tagged(tag)
            .text(sql);
  }

  public void useWarehouse() {
    if (job.warehouse().isEmpty()) {
      throw new SqlError("000606", "57P03", "No active warehouse selected in the current session.");
    }
    if (onWarehouse == null) {
      onWarehouse = account.submit(job.lasting(SELECT_TIME));
    }
    Optional<SqlError> refusal = onWarehouse.error();
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  /** Returns the query's id. */
  public String succeed(String queryType) {
    return (onWarehouse == null ? account.submit(job.with("QUERY_TYPE", queryType)) : onWarehouse)
        .id();
  }

  public void fail(SqlError error) {
    if (onWarehouse == null) {
      account.submit(job.with("QUERY_TYPE", "UNKNOWN").failing(error));
    } else {
      account.stop(onWarehouse, error);
    }
  }
}
