package dev.snowfence.core.windows;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.credits.Amounts;
import dev.snowfence.events.Amount;
import dev.snowfence.events.ComputeUse;
import dev.snowfence.events.ExpiredHour;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.Packed;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse's hours, whole and by label set. They never close, so a late row only revises one.
 */
public final class HourlyWindows {
  private static final Queries NO_QUERIES = new Queries(Amounts.ZERO, null, null);

  /** As they were last published. */
  private final StateTable<Packed> costs;

  private final StateTable<WarehouseHour> wholes;
  private final Publisher publisher;

  public HourlyWindows(StateTables tables, Publisher publisher) {
    costs = tables.open("cost", Packed.class);
    wholes = tables.open("whole", WarehouseHour.class);
    this.publisher = publisher;
  }

  /** All of an hour's queries together. */
  public record Queries(
      Amount amount, @Nullable ComputeUse computeUse, @Nullable String warehouseId) {}

  /** Replaces an hour's costs, publishes those that differ, and returns the hour's total. */
  public Queries replace(
      ScopeKey warehouse, long hour, List<QueryCharge> charges, TotalsDelta changes) {
    if (!publisher.takesCosts()) {
      return NO_QUERIES;
    }
    return sum(warehouse, hour, charges, costs -> publish(warehouse, hour, costs, changes));
  }

  /** The same for an hour whose queries have expired. */
  public Queries restore(ScopeKey warehouse, long hour, ExpiredHour expired, TotalsDelta changes) {
    List<HourlyCost> costs =
        expired.getCosts().stream()
            .map(
                cost ->
                    HourlyCost.newBuilder(cost)
                        .setAccount(warehouse.account())
                        .setWarehouse(warehouse.name())
                        .build())
            .toList();
    publish(warehouse, hour, costs, changes);
    return new Queries(
        costs.stream().map(HourlyCost::getAmount).reduce(Amounts.ZERO, Amounts::plus),
        expired.getComputeUse(),
        expired.getWarehouseId());
  }

  /** Gives an hour's costs by labels, and returns their total. */
  public static Queries sum(
      ScopeKey warehouse, long hour, List<QueryCharge> charges, Consumer<List<HourlyCost>> costs) {
    Map<Labels, List<QueryCharge>> byLabels = Maps.newLinkedHashMapWithExpectedSize(charges.size());
    charges.forEach(
        charge ->
            byLabels.computeIfAbsent(charge.labels(), unused -> new ArrayList<>(2)).add(charge));
    HourlyIdleTime idleTime =
        HourlyIdleTime.of(
            EpochHours.start(hour), Lists.transform(charges, HourlyWindows::execution));
    List<HourlyCost> now = new ArrayList<>(byLabels.size());
    Instant start = EpochHours.start(hour);
    byLabels.forEach(
        (labels, own) -> {
          HourlyRuns runs =
              HourlyRuns.of(hour, labels, Lists.transform(own, HourlyWindows::execution));
          now.add(
              new HourlyCost(
                  warehouse.account(),
                  warehouse.name(),
                  start,
                  labels,
                  sum(own),
                  idleTime.after(labels),
                  runs.parts(),
                  runs.singleQueries()));
        });
    costs.accept(now);
    return new Queries(sum(charges), idleTime.use(), warehouseId(charges));
  }

  private void publish(ScopeKey warehouse, long hour, List<HourlyCost> now, TotalsDelta changes) {
    List<PublishedCost> kept = new ArrayList<>(Lists.transform(now, PublishedCost::of));
    ByteBuffer packed = PublishedCost.pack(kept);
    Packed stored = costs.get(warehouse.key(hour));
    if (stored == null ? now.isEmpty() : stored.getContent().equals(packed)) {
      return;
    }
    costs.put(warehouse.key(hour), new Packed(packed));
    Map<Labels, PublishedCost> gone =
        stored == null ? new HashMap<>() : PublishedCost.unpack(stored.getContent());
    String hourKey =
        RecordKeys.of(warehouse.account(), warehouse.name(), EpochHours.start(hour), "");
    for (int i = 0; i < now.size(); i++) {
      PublishedCost cost = kept.get(i);
      PublishedCost known = gone.isEmpty() ? null : gone.remove(cost.labels());
      if (!cost.equals(known)) {
        changes.add(
            hour,
            cost.labels(),
            known == null ? cost.amount() : Amounts.minus(cost.amount(), known.amount()));
        publisher.publish(Topics.COSTS, hourKey + idOf(cost.labels()), now.get(i));
      }
    }
    for (PublishedCost cost : gone.values()) {
      changes.add(hour, cost.labels(), Amounts.minus(Amounts.ZERO, cost.amount()));
      publisher.publish(Topics.COSTS, hourKey + idOf(cost.labels()), null);
    }
  }

  private static Amount sum(List<QueryCharge> charges) {
    Amount sum = Amounts.ZERO;
    for (QueryCharge charge : charges) {
      sum = Amounts.plus(sum, charge.amount());
    }
    return sum;
  }

  /** Null unless the queries that have one agree. */
  private static @Nullable String warehouseId(List<QueryCharge> charges) {
    String agreed = null;
    for (QueryCharge charge : charges) {
      String id = charge.query().row().getWarehouseId();
      if (id != null && agreed != null && !id.equals(agreed)) {
        return null;
      }
      agreed = id == null ? agreed : id;
    }
    return agreed;
  }

  private static HourlyIdleTime.Execution execution(QueryCharge charge) {
    return new HourlyIdleTime.Execution(
        charge.query().row(), charge.labels(), charge.amount().getNanocredits());
  }

  /** Sets the hour's queries beside its meter. Null leaves the queries as they were. */
  public void reconcile(ScopeKey warehouse, long hour, @Nullable Queries priced, MeterHour meter) {
    if (!publisher.takesCosts()) {
      return;
    }
    WarehouseHour known = wholes.get(warehouse.key(hour));
    Queries stored =
        known == null
            ? NO_QUERIES
            : new Queries(known.getAmount(), known.getComputeUse(), known.getWarehouseId());
    Queries queries = Objects.requireNonNullElse(priced, stored);
    MeterRow row = meter.getRow();
    WarehouseHour whole =
        new WarehouseHour(
            warehouse.account(),
            warehouse.name(),
            EpochHours.start(hour),
            queries.amount,
            row == null ? null : row.getComputeNanocredits(),
            row == null ? null : row.getCloudNanocredits(),
            meter.getObservedNanocredits(),
            queries.computeUse,
            row == null ? queries.warehouseId : row.getWarehouseId());
    String key = RecordKeys.of(warehouse.account(), warehouse.name(), whole.getHour());
    if (row == null
        && Amounts.isZero(queries.amount)
        && queries.computeUse == null
        && meter.getObservedNanocredits() == 0) {
      if (known != null) {
        wholes.delete(warehouse.key(hour));
        publisher.publish(Topics.WAREHOUSE_HOURS, key, null);
      }
    } else if (!Objects.equals(whole, known)) {
      wholes.put(warehouse.key(hour), whole);
      publisher.publish(Topics.WAREHOUSE_HOURS, key, whole);
    }
  }

  /** Of the labels that are set, by name, so that a label added to the schema changes no key. */
  private static String idOf(Labels labels) {
    StringBuilder text = new StringBuilder();
    for (var field : labels.getSchema().getFields()) {
      Object value = labels.get(field.pos());
      if (value instanceof Map<?, ?> extra && !extra.isEmpty()) {
        new TreeMap<>(extra)
            .forEach((name, each) -> text.append(RecordKeys.of("extra", name, each, "")));
      } else if (value instanceof String || value instanceof Enum) {
        text.append(field.name())
            .append('/')
            .append(RecordKeys.escape(value.toString()))
            .append('/');
      }
    }
    return RecordKeys.digest(text);
  }
}
