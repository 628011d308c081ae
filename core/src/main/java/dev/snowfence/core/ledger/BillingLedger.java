package dev.snowfence.core.ledger;

import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;

/** Passes on the winning version of each row about the bill. No decision depends on them. */
public final class BillingLedger {
  private final StateTable<BillingRow> winners;
  private final Publisher publisher;

  public BillingLedger(StateTables tables, Publisher publisher) {
    winners = tables.open("billing", BillingRow.class);
    this.publisher = publisher;
  }

  public void add(String account, Origin origin, ServiceDayRow row) {
    offer("day", new BillingRow(account, origin, row));
  }

  public void add(String account, Origin origin, RateRow row) {
    offer("rate", new BillingRow(account, origin, row));
  }

  private void offer(String kind, BillingRow version) {
    String rowKey =
        UsageView.ofFact(version.getRow()).orElseThrow().definition().keyOf(version.getRow());
    String key = RecordKeys.of(version.getAccount(), kind) + "/" + rowKey;
    BillingRow known = winners.get(key);
    if (known == null
        || RowVersions.beats(
            version.getOrigin(), version, known.getOrigin(), known, BillingLedger::size)) {
      winners.put(key, version);
      publisher.publish(Topics.BILLING, key, version);
    }
  }

  private static long size(BillingRow version) {
    if (version.getRow() instanceof ServiceDayRow day) {
      return day.getUsedNanocredits();
    }
    return Credits.toNano(new BigDecimal(((RateRow) version.getRow()).getPerCredit()));
  }
}
