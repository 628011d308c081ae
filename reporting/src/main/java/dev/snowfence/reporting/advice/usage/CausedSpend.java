package dev.snowfence.reporting.advice.usage;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.spend.LabelledCharge;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What each source of queries spent and left idle, as {@code report costs} has it. */
public final class CausedSpend {
  /** Nanocredits in the period. */
  public record Amounts(long credits, long idle) {
    public long total() {
      return credits + idle;
    }

    Amounts plus(Amounts other) {
      return new Amounts(credits + other.credits, idle + other.idle);
    }
  }

  private record Place(LabelSet.Warehouse warehouse, QueryInitiator.Key source) {}

  private final DatabaseSession session;
  private final SpendFilter times;
  private final Map<Place, Amounts> amounts = new HashMap<>();

  CausedSpend(DatabaseSession session, SpendFilter filter) {
    this.session = session;
    times = filter.timesOnly();
  }

  /** The first call reads the charges, which most accounts never need. */
  Amounts of(String account, WarehouseUsage warehouse, QueryInitiator source) {
    if (amounts.isEmpty()) {
      Set<Dimension> wanted = EnumSet.of(Dimension.WORKLOAD, Dimension.DAG, Dimension.USER);
      ChargeReader.metered(session, new LabelIndex(session, wanted, times)).forEach(this::add);
    }
    return amounts.getOrDefault(
        new Place(new LabelSet.Warehouse(account, warehouse.name()), source.key()),
        new Amounts(0, 0));
  }

  private void add(LabelledCharge charge) {
    LabelSet labels = charge.labels();
    QueryInitiator.Key source =
        QueryInitiator.Key.of(
            labels.kind(),
            labels.get(Dimension.WORKLOAD),
            labels.get(Dimension.DAG),
            labels.get(Dimension.USER));
    amounts.merge(
        new Place(labels.warehouse(), source),
        new Amounts(charge.credits(), charge.causedIdle()),
        Amounts::plus);
  }
}
