package dev.snowfence.connectors.snowflake;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.snowflake.Identifiers;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads the organization's views in another account, as if in the watched one: a statement's
 * functions that name the current account give the watched account's values.
 */
public record BillingConnection(RowSource watched, RowSource billing) implements RowSource {
  private static final String ORGANIZATION = "CURRENT_ORGANIZATION_NAME";
  private static final ImmutableList<String> FUNCTIONS =
      ImmutableList.of(ORGANIZATION, "CURRENT_ACCOUNT_NAME", "CURRENT_ACCOUNT", "CURRENT_REGION");

  /** It wakes no warehouse. */
  private static final String IDENTIFY =
      FUNCTIONS.stream().map("%1$s() AS %1$s_IS"::formatted).collect(joining(", ", "SELECT ", ""));

  @Override
  public void query(String sql, List<Instant> times, Consumer<ResultRow> handler)
      throws SnowflakeException {
    ResultRow here = watched.rows(IDENTIFY).get(0);
    String ours = value(here, ORGANIZATION);
    String theirs = value(billing.rows(IDENTIFY).get(0), ORGANIZATION);
    // Another organization may have an account of the same name, with other prices.
    if (!ours.equals(theirs)) {
      throw new SnowflakeException(
          0,
          "The billing account is in the organization %s, but the watched account is in %s."
              .formatted(theirs, ours));
    }
    for (String function : FUNCTIONS) {
      sql = sql.replace(function + "()", Identifiers.literal(value(here, function)));
    }
    billing.query(sql, times, handler);
  }

  private static String value(ResultRow identity, String function) {
    return identity.textOrEmpty(function + "_IS");
  }
}
