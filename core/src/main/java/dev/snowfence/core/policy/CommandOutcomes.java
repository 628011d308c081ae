package dev.snowfence.core.policy;

import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.topics.RecordKeys;
import java.util.List;

/** What the actuator last said of each command. */
public final class CommandOutcomes {
  private final StateTable<ActionRecord> records;

  public CommandOutcomes(StateTables tables) {
    records = tables.open("outcome", ActionRecord.class);
  }

  public void add(ScopeKey warehouse, ActionRecord outcome) {
    records.put(
        warehouse.key(outcome.getIncidentId()) + '/' + RecordKeys.of(outcome.getCommandId()),
        outcome);
  }

  public List<ActionRecord> of(ScopeKey warehouse, String incidentId) {
    return records.under(warehouse.key(incidentId)).stream().map(StateTable.Row::value).toList();
  }

  /** Those of all the warehouse's incidents. */
  public List<ActionRecord> on(ScopeKey warehouse) {
    return records.under(warehouse.key()).stream().map(StateTable.Row::value).toList();
  }
}
