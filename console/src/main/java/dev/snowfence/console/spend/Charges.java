package dev.snowfence.console.spend;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.Sql;
import dev.snowfence.console.spend.LabelSet.Warehouse;
import dev.snowfence.console.spend.WarehouseDays.Hours;
import dev.snowfence.credits.Credits;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads charges with their loaded credits. Whole warehouse-days are loaded hour by hour before the
 * filter applies, so a charge's share is the same whatever is asked. They are then summed by the
 * wanted labels and by day, or by hour if that or the query is wanted.
 */
public final class Charges {
  /** The meter of the queries that ran on no warehouse. */
  private static final String NO_WAREHOUSE = "CLOUD_SERVICES_ONLY";

  /** Warehouse compute, and billed cloud services as the loaded credits of further charges. */
  public record Chargeback(List<Charge> compute, List<Charge> cloud) {}

  private final LabelIndex labels;
  private final long stepMs;
  private final List<Charge> kept = new ArrayList<>();

  private Charges(LabelIndex labels) {
    this.labels = labels;
    stepMs = labels.has(Dimension.HOUR) || labels.has(Dimension.QUERY) ? Days.HOUR_MS : Days.DAY_MS;
  }

  /** Loaded credits add up to the meter exactly. A filter on query is left to the caller. */
  public static List<Charge> metered(Session session, LabelIndex labels) {
    Charges charges = new Charges(labels);
    new WarehouseDays(session, labels, false)
        .forEach((day, warehouses) -> charges.load(warehouses));
    return charges.kept;
  }

  private void load(Map<Warehouse, Hours> warehouses) {
    warehouses.values().forEach(hours -> keep(Loading.spread(hours.metered, hours.charges)));
  }

  /** As {@link #metered}, with shares that add up exactly to the bill's cloud services. */
  public static Chargeback chargeback(Session session, Set<Dimension> wanted, Filter filter) {
    ListMultimap<LocalDate, BillLine> billed = ArrayListMultimap.create();
    Bill.read(session, filter).stream()
        .filter(line -> line.billedCloud() > 0)
        .forEach(line -> billed.put(line.day(), line));
    LabelIndex labels = new LabelIndex(session, wanted, filter, Sql.ALWAYS);
    Charges compute = new Charges(labels);
    Charges cloud = new Charges(labels);
    new WarehouseDays(session, labels, true)
        .forEach(
            (day, warehouses) -> {
              compute.load(warehouses);
              billed.removeAll(day).forEach(line -> cloud.shareCloud(line, warehouses));
            });
    billed.values().forEach(line -> cloud.shareCloud(line, Map.of()));
    return new Chargeback(compute.kept, cloud.kept);
  }

  /** First among warehouses by their meters, then among each one's queries. */
  private void shareCloud(BillLine line, Map<Warehouse, Hours> warehouses) {
    List<Map.Entry<Warehouse, Hours>> users =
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
      Warehouse meter, LocalDate day, long share, Map<Warehouse, Hours> warehouses) {
    Warehouse ranOn =
        meter.name().equals(NO_WAREHOUSE) ? new Warehouse(meter.account(), "") : meter;
    Hours hours = warehouses.getOrDefault(ranOn, new Hours());
    boolean known = hours.cloud.stream().anyMatch(charge -> charge.credits() > 0);
    Charge whole = Charge.unclaimed(labels.unlabelled(meter), Days.start(day), share);
    keep(Loading.spread(List.of(whole), known ? hours.cloud : hours.charges));
  }

  /**
   * As {@link #metered}, but where the meter has not come yet a charge's own credits stand in: on a
   * day with no meter row, and after the warehouse's latest.
   */
  public static List<Charge> soFar(Session session, Set<Dimension> wanted, Filter filter) {
    Charges charges = new Charges(new LabelIndex(session, wanted, filter));
    WarehouseDays days = new WarehouseDays(session, charges.labels, false);
    days.forEach(
        (day, warehouses) ->
            warehouses.forEach(
                (warehouse, hours) -> charges.loadSoFar(hours, days.lastMetered(warehouse))));
    return charges.kept;
  }

  private void loadSoFar(Hours day, long lastMetered) {
    List<Charge> covered = new ArrayList<>();
    List<Charge> ahead = new ArrayList<>();
    for (Charge charge : day.charges) {
      if (day.metered.isEmpty() || charge.hourMs() > lastMetered) {
        ahead.add(charge.withLoaded(charge.credits()));
      } else {
        covered.add(charge);
      }
    }
    keep(Loading.spread(day.metered, covered));
    keep(ahead);
  }

  private void keep(List<Charge> charges) {
    Map<LabelSet, Charge> sums = new HashMap<>();
    long step = Long.MIN_VALUE;
    for (Charge charge : charges) {
      if (Math.floorDiv(charge.hourMs(), stepMs) != step) {
        keepAccepted(sums.values());
        sums = new HashMap<>();
        step = Math.floorDiv(charge.hourMs(), stepMs);
      }
      sums.merge(charge.labels(), charge, Charge::plus);
    }
    keepAccepted(sums.values());
  }

  private void keepAccepted(Collection<Charge> sums) {
    Filter filter = labels.filter();
    for (Charge sum : sums) {
      if (filter.covers(sum.hourMs()) && filter.accepts(sum.labels())) {
        kept.add(sum);
      }
    }
  }
}
