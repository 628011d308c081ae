package dev.snowfence.core.ledger;

import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Origin;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;

/** Passes on the winning version of each row about the contract or an object's tag. */
public final class MetadataLedger {
  private final StateTable<MetadataRow> winners;
  private final Publisher publisher;

  public MetadataLedger(StateTables tables, Publisher publisher) {
    winners = tables.open("metadata", MetadataRow.class);
    this.publisher = publisher;
  }

  public static boolean takes(Object fact) {
    return fact instanceof BalanceRow
        || fact instanceof ContractItemRow
        || fact instanceof ObjectTagRow;
  }

  public void add(String account, Origin origin, Object row) {
    UsageView view = UsageView.ofFact(row).orElseThrow();
    String key = RecordKeys.of(account, view) + "/" + view.definition().keyOf(row);
    MetadataRow known = winners.get(key);
    if (known == null || RowVersions.beats(origin, row, known.getOrigin(), known.getRow())) {
      MetadataRow version = new MetadataRow(account, origin, row);
      winners.put(key, version);
      publisher.publish(Topics.METADATA, key, version);
    }
  }
}
