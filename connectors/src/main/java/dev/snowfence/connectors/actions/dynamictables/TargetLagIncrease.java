package dev.snowfence.connectors.actions.dynamictables;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.VisibleDynamicTables;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.events.LagChange;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes a dynamic table refresh less often. Snowflake allows no lag above that of a table
 * downstream, so those with a short lag are raised too.
 *
 * @param inForce the earlier actions that are still in force
 */
public record TargetLagIncrease(DynamicTableCheck check, List<ActionRecord> inForce, Instant now)
    implements SnowflakeAction.Commanded {
  private static final Duration USUAL = Duration.ofHours(1);

  /** A lag under this, or under this many times the present one, would save too little. */
  private static final Duration SHORTEST = Duration.ofMinutes(15);

  private static final int LEAST_FACTOR = 4;

  /** Well inside a day's retention. */
  private static final Duration LONGEST = Duration.ofHours(6);

  /**
   * Taken off the round figure, so that a release can tell an owner's "1 hour" from its own lag.
   */
  private static final Duration OFFSET = Duration.ofMinutes(1);

  static String setLag(List<String> path, long seconds) {
    return VisibleDynamicTables.alter(path, "SET TARGET_LAG = '" + inWords(seconds) + "'");
  }

  static String inWords(long seconds) {
    if (seconds % 60 != 0) {
      return seconds + " seconds";
    }
    return seconds == 60 ? "1 minute" : seconds / 60 + " minutes";
  }

  @Override
  public String target() {
    return Identifiers.write(check.path());
  }

  @Override
  public List<String> statements() {
    return List.of(setLag(check.path(), USUAL.minus(OFFSET).toSeconds()));
  }

  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onDynamicTable(check.path());
  }

  /** It may change tables downstream too. */
  @Override
  public List<ActuatorGrant> grants(ActionPlan plan) {
    return ActuatorGrant.toChangeLags(requireNonNull(plan.earlier()).getLags());
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    List<ShownDynamicTable> tables = check.affected(live);
    if (tables.isEmpty()) {
      return ActionPlan.nothing("Already suspended.");
    }
    // A table whose lag is DOWNSTREAM refreshes as often as its quickest reader.
    List<ShownDynamicTable> quickestFirst =
        tables.stream()
            .filter(table -> table.lag().isPresent())
            .sorted(comparing(table -> table.lag().orElseThrow()))
            .toList();
    if (quickestFirst.isEmpty()) {
      throw ActionRefusedException.failure(
          "Neither it nor a table downstream has a target lag to raise.");
    }
    List<ActionRecord> raisedAlready = raisesOf(quickestFirst.subList(0, 1));
    if (!raisedAlready.isEmpty()) {
      return ActionPlan.nothing(
          "Its lag has been raised already, by %s.".formatted(raisedAlready.get(0).getCommandId()));
    }
    Duration wanted = choose(quickestFirst.stream().flatMap(t -> t.lag().stream()).toList());
    List<LagChange> changes = new ArrayList<>();
    List<LagChange> toRestore = new ArrayList<>();
    for (ShownDynamicTable table : tables) {
      Optional<LagChange> earlier = changeInForce(table);
      Optional<Duration> tooShort = table.lag().filter(lag -> lag.compareTo(wanted) < 0);
      if (tooShort.isPresent()) {
        long from = earlier.map(LagChange::getFromSeconds).orElse(tooShort.get().toSeconds());
        LagChange change = new LagChange(table.name(), table.createdOn(), from, wanted.toSeconds());
        changes.add(change);
        toRestore.add(change);
      } else {
        // This action may take the earlier one's place, and so has to put that lag back too.
        earlier.ifPresent(toRestore::add);
      }
    }
    // A lag that was raised downstream cannot be put back while this one is longer.
    Instant deadline =
        raisesOf(tables).stream()
            .flatMap(raise -> ActionDeadlines.of(raise).stream())
            .reduce(now.plus(ActionDeadlines.LONGEST_TABLE_ACTION), Comparators::min);
    return ActionPlan.lasting(
        "Sets a target lag of %s on %s."
            .formatted(
                inWords(wanted.toSeconds()),
                changes.stream()
                    .map(
                        lag ->
                            "%s (was %s)"
                                .formatted(lag.getDynamicTable(), inWords(lag.getFromSeconds())))
                    .collect(joining(", "))),
        Lists.reverse(changes).stream()
            .map(lag -> setLag(Identifiers.path(lag.getDynamicTable()), lag.getToSeconds()))
            .toList(),
        EarlierSettings.newBuilder().setLags(toRestore).build(),
        deadline);
  }

  /** From the lags of the table and of those downstream. The first is the one that drives it. */
  private static Duration choose(List<Duration> ascending) throws ActionRefusedException {
    Duration least = Comparators.max(SHORTEST, ascending.get(0).multipliedBy(LEAST_FACTOR));
    if (least.compareTo(LONGEST) > 0) {
      throw ActionRefusedException.failure(
          "Its target lag is %s already, which is too long to raise."
              .formatted(inWords(ascending.get(0).toSeconds())));
    }
    // Stopping at a downstream table's lag leaves that table alone.
    return ascending.stream()
        .filter(lag -> lag.compareTo(least) >= 0)
        .reduce(Comparators.max(USUAL, least), Comparators::min)
        .minus(OFFSET);
  }

  /** The actions in force that have given any of these tables the lag that it has now. */
  private List<ActionRecord> raisesOf(List<ShownDynamicTable> tables) {
    return inForce.stream()
        .filter(action -> tables.stream().anyMatch(table -> changeOf(table, action).isPresent()))
        .toList();
  }

  private Optional<LagChange> changeInForce(ShownDynamicTable table) {
    return inForce.stream().flatMap(action -> changeOf(table, action).stream()).findFirst();
  }

  private static Optional<LagChange> changeOf(ShownDynamicTable table, ActionRecord action) {
    return requireNonNull(action.getEarlier()).getLags().stream()
        .filter(change -> TargetLagRestoration.stands(change, table))
        .findFirst();
  }
}
