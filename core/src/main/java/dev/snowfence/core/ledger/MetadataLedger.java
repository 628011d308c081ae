package dev.snowfence.core.ledger;

import com.google.common.math.LongMath;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.InsightDayRow;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TableDayRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.events.TransferRow;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;

/**
 * Passes on the winning version of each row about the account's storage, transfer, invoice,
 * contract or objects.
 */
public final class MetadataLedger {
  private final StateTable<MetadataRow> winners;
  private final Publisher publisher;

  public MetadataLedger(StateTables tables, Publisher publisher) {
    winners = tables.open("metadata", MetadataRow.class);
    this.publisher = publisher;
  }

  public static boolean takes(Object fact) {
    return fact instanceof StorageRow
        || fact instanceof DatabaseStorageRow
        || fact instanceof TransferRow
        || fact instanceof InvoiceRow
        || fact instanceof BalanceRow
        || fact instanceof ContractItemRow
        || fact instanceof DbtNodeRow
        || fact instanceof ObjectTagRow
        || fact instanceof InsightDayRow
        || fact instanceof TableDayRow
        || fact instanceof TableSizeRow;
  }

  /** So that an export's unfinished last day takes nothing from the whole day. */
  private static long size(Object row) {
    if (row instanceof TableDayRow day) {
      return LongMath.saturatedAdd(day.getReads(), day.getWrites());
    } else if (row instanceof TransferRow transfer) {
      return transfer.getSentBytes();
    } else if (row instanceof InvoiceRow charge) {
      return new BigDecimal(charge.getAmount()).abs().movePointRight(2).longValue();
    }
    return row instanceof InsightDayRow day ? day.getQueries() : 0;
  }

  private static String key(String account, Object row) {
    if (row instanceof DbtNodeRow node) {
      return RecordKeys.of(account, "DBT_MANIFEST", node.getProject(), node.getId());
    }
    UsageView view = UsageView.ofFact(row).orElseThrow();
    return RecordKeys.of(account, view) + "/" + view.definition().keyOf(row);
  }

  public void add(String account, Origin origin, Object row) {
    String key = key(account, row);
    MetadataRow known = winners.get(key);
    if (known == null
        || RowVersions.beats(
            origin, row, known.getOrigin(), known.getRow(), MetadataLedger::size)) {
      MetadataRow version = new MetadataRow(account, origin, row);
      winners.put(key, version);
      publisher.publish(Topics.METADATA, key, version);
    }
  }
}
