package dev.snowfence.connectors.poller;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.owners.TagLabel;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One account's poller.
 *
 * @param backfillDays how much history to read; raising it later fetches the older days
 * @param live whether to read SHOW WAREHOUSES and the live query function
 * @param accessHistory whether to read ACCESS_HISTORY, whose grant the other views need too
 * @param pageSize the rows that one statement fetches and one transaction publishes
 * @param decisions goes into the end of every poll, and says how often the views are read
 * @param billing the user that reads the organization's views, if the account's own cannot
 * @param ownerTags the tags that owner rules name; no other is stored
 */
public record PollerSettings(
    String account,
    SnowflakeLogin signIn,
    int backfillDays,
    boolean live,
    boolean accessHistory,
    int pageSize,
    Settings decisions,
    Optional<SnowflakeLogin> billing,
    List<TagLabel> ownerTags) {

  /** Three month ends, and a week more for work that comes a little early or late. */
  public static final int DEFAULT_BACKFILL_DAYS = 100;

  public static final int MOST_BACKFILL_DAYS = 365;
  public static final int DEFAULT_PAGE_SIZE = 25_000;

  /** The warehouse that the poller runs on, as Snowflake spells it. */
  public String warehouse() {
    return Identifiers.resolve(requireNonNull(signIn.warehouse()));
  }

  /** Whether it is polled at all. */
  boolean wants(ViewQuery view) {
    return switch (view.view()) {
      case TAG_REFERENCES -> !ownerTags.isEmpty();
      case ACCESS_HISTORY -> accessHistory;
      default -> true;
    };
  }

  boolean keeps(UsageFact fact) {
    return !(fact.value() instanceof ObjectTagRow row)
        || ownerTags.stream().anyMatch(tag -> tag.matches(row));
  }

  /** Whether it is read through the billing connection. */
  boolean needsBilling(ViewQuery view) {
    return billing.isPresent() && view.view().definition().access().isOfOrganization();
  }

  Duration viewInterval() {
    return Duration.ofMillis(decisions.getViewIntervalMs());
  }
}
