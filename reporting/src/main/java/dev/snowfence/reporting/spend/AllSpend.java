package dev.snowfence.reporting.spend;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.bill.ByteUsage;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.topics.RecordKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Divides every line of the bill by day and labels. A line's shares add up to it exactly, and are
 * the same whatever the filter, which applies last. Hours and single queries are not told apart.
 */
public final class AllSpend {
  /** The bill's lines have these already. */
  private static final ImmutableSet<Dimension> OF_LINES =
      Sets.immutableEnumSet(Dimension.ACCOUNT, Dimension.SERVICE);

  /** Who used a line. Each kind in turn takes what it can of the credits that are left. */
  private enum Claim {
    METERED,
    CLOUD_SERVICES,
    NOT_YET_METERED,
    QUERIES,
    OBJECTS,
    BYTES
  }

  /** What some labels claim of one line, and what they are given. */
  @SuppressWarnings("EnumOrdinal") // There may be millions, and an array is smaller than a map.
  private static final class Claimant {
    private static final int KINDS = Claim.values().length;

    final LabelSet labels;
    private final long[] claims = new long[KINDS];
    boolean awaitsMeter;
    boolean isGiven;
    long given;

    Claimant(LabelSet labels) {
      this.labels = labels;
    }

    void claim(Claim kind, long amount) {
      claims[kind.ordinal()] += Math.max(0, amount);
    }

    long claimed(Claim kind) {
      return claims[kind.ordinal()];
    }

    void give(long weight) {
      isGiven = true;
      given += weight;
    }
  }

  private final DatabaseSession session;
  private final Bill bill;
  private final SpendFilter days;
  private final List<Dimension> dimensions;
  private final int otherLabels;
  private final LabelIndex labels;
  private final Map<BillLine.Key, PricedLine> lines = new LinkedHashMap<>();

  /** Labels go by their values as text, which also gives the shares a fixed order. */
  private final Map<BillLine.Key, Map<String, Claimant>> claimants = new HashMap<>();

  private final Map<LabelSet, String> keys = new HashMap<>();
  private final Map<String, LabelSet> labelsByKey = new HashMap<>();
  private final Map<BillLine.Key, Long> spentSoFar = new HashMap<>();

  private AllSpend(
      DatabaseSession session,
      Bill bill,
      Set<Dimension> wanted,
      List<String> otherLabels,
      SpendFilter filter) {
    this.session = session;
    this.bill = bill;
    this.otherLabels = otherLabels.size();
    days = filter.timesOnly();
    dimensions =
        Dimension.LABELS.stream()
            .filter(
                label ->
                    OF_LINES.contains(label)
                        || wanted.contains(label)
                        || filter.dimensions().contains(label))
            .toList();
    labels = LabelIndex.ofAllWarehouses(session, Set.copyOf(dimensions), otherLabels, days);
    bill.lines().forEach(line -> lines.put(line.usage().key(), line));
  }

  /** The shares that the filter accepts, with what warehouses have spent but is not metered yet. */
  public static List<SpendShare> soFar(
      DatabaseSession session, PriceList prices, Set<Dimension> wanted, SpendFilter filter) {
    AllSpend spend =
        new AllSpend(session, new Bill(session, prices, filter), wanted, List.of(), filter);
    if (spend.dividesLines()) {
      spend.readClaims(LabelledCharge::estimatedLoaded);
    } else {
      spend.readWholeWarehouses();
    }
    spend.spentSoFar.forEach(spend::addUnmetered);
    return spend.shares().stream().filter(share -> filter.accepts(share.labels())).toList();
  }

  /**
   * All of a bill's shares, with the labels that the filter tests but whether or not they pass.
   *
   * @param otherLabels names of labels that are no dimension, for {@link LabelSet#other}
   */
  public static List<SpendShare> divide(
      DatabaseSession session,
      Bill bill,
      Set<Dimension> wanted,
      List<String> otherLabels,
      SpendFilter filter) {
    AllSpend spend = new AllSpend(session, bill, wanted, otherLabels, filter);
    if (spend.dividesLines()) {
      spend.readClaims(LabelledCharge::loaded);
    }
    return spend.shares();
  }

  private boolean dividesLines() {
    return dimensions.size() > OF_LINES.size() || otherLabels > 0;
  }

  /** With no label to divide by, warehouses' hours say all, and are far fewer than hourly costs. */
  private void readWholeWarehouses() {
    for (SpendSoFarReader.HourSpend hour : new SpendSoFarReader(session).hours(days)) {
      BillLine.Key line =
          new BillLine.Key(
              hour.warehouse().account(), UtcDays.of(hour.hourMs()), ServiceNames.WAREHOUSES);
      spentSoFar.merge(line, hour.spent(), Long::sum);
      if (hour.spent() > hour.metered()) {
        unclaimed(line).awaitsMeter = true;
      }
    }
  }

  private void readClaims(ToLongFunction<LabelledCharge> compute) {
    readWarehouses(compute);
    readQueries(ServiceNames.QUERY_ACCELERATION, "acceleration_nanocredits");
    readQueries(ServiceNames.AI_FUNCTIONS, "ai_nanocredits");
    readObjects();
    for (ByteUsage part : bill.bytes()) {
      claim(Claim.BYTES, labels.unlabelled(part.account(), part.scope()), part.day(), part.bytes());
    }
  }

  /**
   * Spend so far is shared hour by hour, which may give a charge less than its day's meter does.
   */
  private void readWarehouses(ToLongFunction<LabelledCharge> compute) {
    ChargeReader.Chargeback charges = ChargeReader.chargeback(session, bill, labels, false);
    for (LabelledCharge charge : charges.compute()) {
      BillLine.Key line = lineOf(charge.labels(), charge.day());
      Claimant claimant = claimant(line, charge.labels());
      claimant.claim(Claim.METERED, compute.applyAsLong(charge));
      claimant.claim(Claim.NOT_YET_METERED, charge.estimatedLoaded() - compute.applyAsLong(charge));
      claimant.awaitsMeter |= charge.awaitsMeter();
      spentSoFar.merge(line, charge.estimatedLoaded(), Long::sum);
    }
    charges
        .cloud()
        .forEach(
            charge -> claim(Claim.CLOUD_SERVICES, charge.labels(), charge.day(), charge.loaded()));
  }

  private void readQueries(String service, String column) {
    if (!session.exists(
        Sql.of("SELECT 1 FROM warehouse_hours WHERE " + column + " > 0 AND")
            .then(days.onWholeDays()))) {
      return;
    }
    session.scan(
        Sql.of(
                "SELECT label_set, dag_run_id, hour_ms / "
                    + UtcDays.DAY_MS
                    + ", SUM("
                    + column
                    + ")")
            .then("FROM hourly_costs WHERE " + column + " > 0 AND")
            .then(days.onWholeDays())
            .then("GROUP BY 1, 2, 3"),
        row -> {
          LocalDate day = LocalDate.ofEpochDay(row.number(3));
          LabelSet set = labels.get(row.number(1), row.number(2), service);
          // Where Snowflake has no line for AI functions, it counts them among AI services.
          if (set != null
              && service.equals(ServiceNames.AI_FUNCTIONS)
              && !lines.containsKey(lineOf(set, day))) {
            set = labels.get(row.number(1), row.number(2), ServiceNames.AI_SERVICES);
          }
          if (set != null) {
            claim(Claim.QUERIES, set, day, row.number(4));
          }
        });
  }

  private void readObjects() {
    session.scan(
        Sql.of("SELECT account, service, object, database_name, hour_ms / " + UtcDays.DAY_MS + ",")
            .then("SUM(compute_nanocredits + cloud_nanocredits) FROM service_hours")
            .then("WHERE service <> ? AND", ServiceNames.WAREHOUSES)
            .then(days.onWholeDays())
            .then("GROUP BY 1, 2, 3, 4, 5"),
        row -> {
          SpendScope scope = new SpendScope("", row.textOrEmpty(2), row.text(3), row.text(4));
          claim(
              Claim.OBJECTS,
              labels.unlabelled(row.textOrEmpty(1), scope),
              LocalDate.ofEpochDay(row.number(5)),
              row.number(6));
        });
  }

  private void claim(Claim kind, LabelSet set, LocalDate day, long amount) {
    if (amount > 0) {
      claimant(lineOf(set, day), set).claim(kind, amount);
    }
  }

  private Claimant claimant(BillLine.Key line, LabelSet set) {
    return claimantsOf(line)
        .computeIfAbsent(
            key(set), key -> new Claimant(labelsByKey.computeIfAbsent(key, unused -> set)));
  }

  private Map<String, Claimant> claimantsOf(BillLine.Key line) {
    return claimants.computeIfAbsent(line, unused -> new TreeMap<>());
  }

  private static BillLine.Key lineOf(LabelSet set, LocalDate day) {
    return new BillLine.Key(
        set.warehouse().account(), day, requireNonNull(set.get(Dimension.SERVICE)));
  }

  private String key(LabelSet set) {
    return keys.computeIfAbsent(
        set,
        unused -> {
          @Nullable Object[] values = new Object[dimensions.size() + otherLabels];
          for (int i = 0; i < values.length; i++) {
            values[i] =
                i < dimensions.size()
                    ? set.get(dimensions.get(i))
                    : set.other(i - dimensions.size());
          }
          return RecordKeys.of(values);
        });
  }

  /** Raises a day's line for warehouses to what they are known to have spent. */
  private void addUnmetered(BillLine.Key key, long spent) {
    PricedLine known = lines.get(key);
    BillLine usage =
        known != null
            ? known.usage()
            : new BillLine(
                key.account(), key.day(), key.service(), 0, 0, 0, 0, Source.QUERY_HISTORY, false);
    long more = spent - usage.compute();
    if (more > BillLine.TRACE && !usage.isFinal() && (known == null || known.isEstimated())) {
      lines.put(key, bill.estimate(usage.plus(more)));
    }
  }

  private List<SpendShare> shares() {
    List<SpendShare> shares = new ArrayList<>();
    lines.forEach(
        (key, line) -> {
          boolean ofCredits = line.usage().billed() != 0;
          if (ofCredits) {
            giveCredits(key, line.usage());
          } else {
            giveBytes(key);
          }
          List<Claimant> given =
              claimantsOf(key).values().stream().filter(one -> one.isGiven).toList();
          long[] parts = given.stream().mapToLong(one -> one.given).toArray();
          long[] bytes =
              ofCredits ? new long[parts.length] : Credits.split(line.usage().bytes(), parts);
          Money cost = line.cost();
          List<Money> costs = cost == null ? null : cost.split(parts);
          int next = 0;
          for (Claimant claimant : given) {
            shares.add(
                new SpendShare(
                    key.day(),
                    claimant.labels,
                    ofCredits ? parts[next] : 0,
                    bytes[next],
                    costs == null ? null : costs.get(next),
                    line.isEstimated(),
                    claimant.awaitsMeter));
            next++;
          }
        });
    return shares;
  }

  /** No claim gets more than it used. What is left stays with the service. */
  private void giveCredits(BillLine.Key key, BillLine line) {
    List<Claimant> all = List.copyOf(claimantsOf(key).values());
    long left = line.billed();
    for (Claim kind : EnumSet.range(Claim.METERED, Claim.OBJECTS)) {
      List<Claimant> users = all.stream().filter(one -> one.claimed(kind) > 0).toList();
      long[] weights = users.stream().mapToLong(one -> one.claimed(kind)).toArray();
      long room = kind == Claim.METERED ? left - line.billedCloud() : left;
      long sum = Arrays.stream(weights).sum();
      if (sum > 0 && room > 0) {
        long taken = room - sum <= BillLine.TRACE ? room : sum;
        long[] parts = Credits.split(taken, weights);
        for (int i = 0; i < parts.length; i++) {
          users.get(i).give(parts[i]);
        }
        left -= taken;
      }
    }
    if (left != 0) {
      unclaimed(key).give(left);
    }
  }

  private void giveBytes(BillLine.Key key) {
    List<Claimant> users =
        claimantsOf(key).values().stream().filter(one -> one.claimed(Claim.BYTES) > 0).toList();
    users.forEach(one -> one.give(one.claimed(Claim.BYTES)));
    if (users.isEmpty()) {
      unclaimed(key).give(1);
    }
  }

  private Claimant unclaimed(BillLine.Key line) {
    return claimant(
        line, labels.unlabelled(line.account(), new SpendScope("", line.service(), null, null)));
  }
}
