package dev.snowfence.service.setup;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.poller.ReaderGrant;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.errors.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the two roles get rights on, by exact name. A held warehouse is controlled too, and a
 * controlled one is watched.
 *
 * @param watchesAll the reader also watches every other warehouse, future ones too
 * @param accelerated controlled too, and the actuator may turn their query acceleration off
 * @param dynamicTables each a database, a schema and a table
 * @param serverlessTasks the same, for tasks
 */
public record GrantScope(
    boolean watchesAll,
    Set<String> watched,
    Set<String> controlled,
    Set<String> held,
    Set<String> accelerated,
    List<List<String>> dynamicTables,
    List<List<String>> serverlessTasks,
    Set<String> monitors) {
  public static final String POLLING_WAREHOUSE = "SNOWFENCE_WH";

  public GrantScope {
    controlled = new TreeSet<>(Sets.union(controlled, Sets.union(held, accelerated)));
    watched = new TreeSet<>(Sets.union(watched, controlled));
    if (controlled.contains(POLLING_WAREHOUSE)) {
      throw new UserError(
          POLLING_WAREHOUSE
              + " is Snowfence's own warehouse, and is never acted on. Leave it out.");
    }
    if (controlled.isEmpty() && !dynamicTables.isEmpty()) {
      throw new UserError(
          "A dynamic table is suspended only if its warehouse is armed. Name that with --control.");
    }
  }

  /** From names as a user writes them in SQL. With none to watch, all are watched. */
  public static GrantScope written(
      List<String> watched,
      List<String> controlled,
      List<String> held,
      List<String> accelerated,
      List<String> tables,
      List<String> tasks,
      List<String> monitors) {
    return new GrantScope(
        watched.isEmpty(),
        names(watched, "warehouse"),
        names(controlled, "warehouse"),
        names(held, "warehouse"),
        names(accelerated, "warehouse"),
        tables.stream().map(name -> path(name, "dynamic table", "TABLE")).toList(),
        tasks.stream().map(name -> path(name, "task", "TASK")).toList(),
        names(monitors, "resource monitor"));
  }

  private static Set<String> names(List<String> written, String noun) {
    Set<String> names = new TreeSet<>();
    for (String name : written) {
      if (!name.strip().matches("\".+\"|[^*%\"]+")
          || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
        throw new UserError(
            "'%s' is not a %s's name. Write each in full, with no wildcard.".formatted(name, noun));
      }
      names.add(Identifiers.resolve(name.strip()));
    }
    return names;
  }

  private static List<String> path(String written, String noun, String placeholder) {
    List<String> path = Identifiers.path(written.strip());
    if (path.size() != 3) {
      throw new UserError(
          "Write the %s '%s' as DATABASE.SCHEMA.%s.".formatted(noun, written, placeholder));
    }
    return path;
  }

  List<ReaderGrant> readerGrants() {
    List<ReaderGrant> grants = new ArrayList<>(ReaderGrant.all(POLLING_WAREHOUSE, watched));
    monitors.forEach(name -> grants.add(ReaderGrant.toSee(name)));
    return grants;
  }

  List<ActuatorGrant> actuatorGrants() {
    List<ActuatorGrant> grants = new ArrayList<>();
    if (!controlled.isEmpty() || !serverlessTasks.isEmpty()) {
      grants.add(ActuatorGrant.toUse(POLLING_WAREHOUSE));
    }
    controlled.forEach(
        name ->
            grants.addAll(
                ActuatorGrant.onWarehouse(
                    name, held.contains(name) || accelerated.contains(name))));
    dynamicTables.forEach(table -> grants.addAll(ActuatorGrant.onDynamicTable(table)));
    serverlessTasks.forEach(task -> grants.addAll(ActuatorGrant.toOperate("TASK", task)));
    return grants.stream().distinct().toList();
  }
}
