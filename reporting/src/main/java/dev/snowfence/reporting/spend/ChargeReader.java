package dev.snowfence.reporting.spend;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.MeterAllocation.IdleCharge;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads charges with their loaded credits. Whole warehouse-days are loaded hour by hour before the
 * filter applies, so a charge's share is the same whatever is asked. They are then summed by the
 * wanted labels and by day, or by hour if that or the query is wanted.
 */
public final class ChargeReader {
  /** The meter of the queries that ran on no warehouse. */
  private static final String NO_WAREHOUSE = "CLOUD_SERVICES_ONLY";

  /** Warehouse compute, and billed cloud services as the loaded credits of further charges. */
  public record Chargeback(List<LabelledCharge> compute, List<LabelledCharge> cloud) {}

  private final LabelIndex labels;
  private final WarehouseDays days;
  private final long stepMs;
  private final List<LabelledCharge> kept = new ArrayList<>();

  /** Kept apart when the query is wanted, as it may have run in another hour. */
  private final List<IdleCharge> idleOfQueries = new ArrayList<>();

  private ChargeReader(LabelIndex labels, WarehouseDays days) {
    this.labels = labels;
    this.days = days;
    stepMs = labels.has(Dimension.HOUR) || labels.readsQueries() ? UtcDays.HOUR_MS : UtcDays.DAY_MS;
  }

  /** Loaded credits add up to the meter exactly, and caused idle credits to the idle credits. */
  public static List<LabelledCharge> metered(DatabaseSession session, LabelIndex labels) {
    return read(session, labels, true).kept;
  }

  /**
   * As {@link #metered}, for each query or pattern. With {@code dearest}, only that many of the
   * dearest are sure to be there, and whole.
   */
  public static List<LabelledCharge> byQuery(
      DatabaseSession session, LabelIndex labels, @Nullable Integer dearest) {
    ChargeReader charges = read(session, labels, true);
    return QueryCharges.split(session, charges.kept, charges.idleOfQueries, labels, dearest);
  }

  /** As {@link #metered}, but quicker, with no caused idle credits. */
  public static List<LabelledCharge> soFar(
      DatabaseSession session, Set<Dimension> wanted, SpendFilter filter) {
    return read(session, new LabelIndex(session, wanted, filter), false).kept;
  }

  private static ChargeReader read(
      DatabaseSession session, LabelIndex labels, boolean withCausedIdle) {
    ChargeReader charges = new ChargeReader(labels, new WarehouseDays(session, labels, false));
    charges.days.forEach((day, warehouses) -> charges.load(warehouses, withCausedIdle));
    return charges;
  }

  private void load(Map<Warehouse, WarehouseDay> warehouses, boolean withCausedIdle) {
    warehouses.forEach(
        (warehouse, day) -> {
          MeterAllocation loading = days.allocate(day);
          List<LabelledCharge> charges = loading.charges();
          for (IdleCharge idle :
              Iterables.concat(
                  loading.leftRunning(),
                  loading.unmeteredIdle(),
                  withCausedIdle ? loading.causedIdle() : List.of())) {
            if (!labels.readsQueries()) {
              charges.add(idle.charge());
            } else if (accepts(idle.charge())) {
              idleOfQueries.add(idle);
            }
          }
          keep(charges);
        });
  }

  /** As {@link #metered}, with shares that add up exactly to the bill's cloud services. */
  public static Chargeback chargeback(
      DatabaseSession session, Bill bill, Set<Dimension> wanted, SpendFilter filter) {
    return chargeback(
        session, bill, LabelIndex.ofAllWarehouses(session, wanted, List.of(), filter), true);
  }

  static Chargeback chargeback(
      DatabaseSession session, Bill bill, LabelIndex labels, boolean withCausedIdle) {
    ListMultimap<LocalDate, BillLine> billed = ArrayListMultimap.create();
    bill.lines().stream()
        .map(PricedLine::usage)
        .filter(line -> line.billedCloud() > 0)
        .forEach(line -> billed.put(line.day(), line));
    WarehouseDays days = new WarehouseDays(session, labels, true);
    ChargeReader compute = new ChargeReader(labels, days);
    ChargeReader cloud = new ChargeReader(labels, days);
    days.forEach(
        (day, warehouses) -> {
          compute.load(warehouses, withCausedIdle);
          billed.removeAll(day).forEach(line -> cloud.shareCloud(line, warehouses));
        });
    billed.values().forEach(line -> cloud.shareCloud(line, Map.of()));
    return new Chargeback(compute.kept, cloud.kept);
  }

  /** First among warehouses by their meters, then among each one's queries. */
  private void shareCloud(BillLine line, Map<Warehouse, WarehouseDay> warehouses) {
    List<Map.Entry<Warehouse, WarehouseDay>> users =
        warehouses.entrySet().stream()
            .filter(
                user ->
                    user.getKey().account().equals(line.account())
                        && user.getValue().meteredCloud > 0)
            .sorted(Comparator.comparing(user -> user.getKey().name()))
            .toList();
    if (users.isEmpty()) {
      shareCloud(new Warehouse(line.account(), ""), line.day(), line.billedCloud(), warehouses);
      return;
    }
    long[] used = users.stream().mapToLong(user -> user.getValue().meteredCloud).toArray();
    long[] shares = Credits.split(line.billedCloud(), used);
    for (int i = 0; i < shares.length; i++) {
      shareCloud(users.get(i).getKey(), line.day(), shares[i], warehouses);
    }
  }

  private void shareCloud(
      Warehouse meter, LocalDate day, long share, Map<Warehouse, WarehouseDay> warehouses) {
    Warehouse ranOn =
        meter.name().equals(NO_WAREHOUSE) ? new Warehouse(meter.account(), "") : meter;
    LabelledCharge whole =
        LabelledCharge.unclaimed(labels.unlabelled(meter), UtcDays.start(day), share);
    WarehouseDay ran =
        warehouses.getOrDefault(ranOn, new WarehouseDay(whole.labels(), whole.hourMs()));
    boolean known = ran.cloud.stream().anyMatch(charge -> charge.credits() > 0);
    keep(MeterAllocation.spread(whole, known ? ran.cloud : ran.charges));
  }

  /** Sums the charges of one day. They stay in their order, in which memory is quickest to read. */
  private void keep(List<LabelledCharge> charges) {
    List<Map<LabelSet, LabelledCharge>> steps =
        Stream.<Map<LabelSet, LabelledCharge>>generate(LinkedHashMap::new)
            .limit(UtcDays.DAY_MS / stepMs)
            .toList();
    for (LabelledCharge charge : charges) {
      steps
          .get((int) (Math.floorMod(charge.hourMs(), UtcDays.DAY_MS) / stepMs))
          .merge(charge.labels(), charge, LabelledCharge::plus);
    }
    steps.forEach(sums -> sums.values().stream().filter(this::accepts).forEach(kept::add));
  }

  private boolean accepts(LabelledCharge charge) {
    return labels.filter().covers(charge.hourMs()) && labels.filter().accepts(charge.labels());
  }
}
