package dev.snowfence.connectors.poller;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.Source;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Something that the poller's role needs. The set-up script, doctor and the poller's remedies all
 * go by the static methods, which take warehouses by their exact names.
 *
 * @param what the SQL between GRANT and TO
 */
public record ReaderGrant(String what) {
  /** Snowflake refuses an inherited grant until the account has run this. */
  public static final String ALLOW_INHERITED =
      "ALTER ACCOUNT SET FEATURE_RBAC_INHERITED_GRANTS = 'ENABLED';";

  /** Covers future warehouses too. MANAGE WAREHOUSES would, but could also resize and stop them. */
  public static final ReaderGrant TO_WATCH_ALL =
      new ReaderGrant("INHERITED MONITOR ON ALL WAREHOUSES IN ACCOUNT");

  /** For the organization's billing views, in an account that has ORGADMIN enabled. */
  public static final ReaderGrant TO_READ_BILLING = toRead(Source.RATE_SHEET_DAILY);

  /** The same in the organization account. */
  public static final ReaderGrant TO_READ_BILLING_IN_ORGANIZATION_ACCOUNT =
      new ReaderGrant("APPLICATION ROLE SNOWFLAKE.ORGANIZATION_BILLING_VIEWER");

  /** Less what only an optional source needs. */
  public static List<ReaderGrant> all(String pollingWarehouse, Collection<String> watched) {
    return Stream.of(
            Stream.of(toRunOn(pollingWarehouse)),
            ViewQuery.ALL.stream()
                .map(ViewQuery::source)
                .filter(source -> !SourceTimings.isOptional(source))
                .map(ReaderGrant::toRead),
            watched.stream().map(ReaderGrant::toWatch))
        .flatMap(grants -> grants)
        .distinct()
        .toList();
  }

  /** Without it there is no error: the warehouse and its running queries are just left out. */
  public static ReaderGrant toWatch(String warehouse) {
    return new ReaderGrant("MONITOR ON WAREHOUSE " + Identifiers.quote(warehouse));
  }

  /** Without it there is no error, but advice cannot tell that the monitor exists. */
  public static ReaderGrant toSee(String monitor) {
    return new ReaderGrant("MONITOR ON RESOURCE MONITOR " + Identifiers.quote(monitor));
  }

  /** The grant whose absence would explain the failure. */
  static Optional<ReaderGrant> lacking(
      Source source, SnowflakeException failure, String pollingWarehouse) {
    if (failure.lacksWarehouse()) {
      return Optional.of(toRunOn(pollingWarehouse));
    }
    return failure.lacksPrivilege() && source != Source.SHOW_WAREHOUSES
        ? Optional.of(toRead(source))
        : Optional.empty();
  }

  public static ReaderGrant toRunOn(String warehouse) {
    return new ReaderGrant("USAGE ON WAREHOUSE " + Identifiers.quote(warehouse));
  }

  /** The live function needs what QUERY_HISTORY does. */
  private static ReaderGrant toRead(Source source) {
    UsageView view = UsageView.of(source).orElse(UsageView.QUERY_HISTORY);
    return new ReaderGrant("DATABASE ROLE SNOWFLAKE." + view.definition().access().databaseRole());
  }

  /** The role is written as in SQL. */
  public String statement(String role) {
    return "GRANT %s TO ROLE %s;".formatted(what, role);
  }
}
