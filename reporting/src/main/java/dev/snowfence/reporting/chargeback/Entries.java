package dev.snowfence.reporting.chargeback;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.prices.Money;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.Ownership.LabelsColumn;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.SpendShare;
import dev.snowfence.text.Text;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads, makes and sums the entries of the chargeback. */
public final class Entries {

  /** An entry has a field for each of these. */
  private static final Set<Dimension> FIELDS =
      Set.of(Dimension.ACCOUNT, Dimension.SERVICE, Dimension.OWNER);

  private static final ImmutableList<Dimension> NAMED =
      ImmutableList.copyOf(Sets.difference(Dimension.LABELS, FIELDS));

  private Entries() {}

  /** By their keys, in order. */
  public static Map<String, ChargebackEntry> read(
      DatabaseSession session, String table, Sql where) {
    Map<String, ChargebackEntry> entries = new LinkedHashMap<>();
    Map<String, Map<String, String>> labels = new HashMap<>();
    session.forEach(
        Sql.of("SELECT * FROM " + table + " WHERE").then(where).then("ORDER BY record_key"),
        row ->
            entries.put(
                row.getString("record_key"),
                new ChargebackEntry(
                    UtcDays.of(row.getLong("month_ms")),
                    UtcDays.of(row.getLong("day_ms")),
                    row.getString("account"),
                    row.getString("service"),
                    row.getString("owner"),
                    labels.computeIfAbsent(
                        row.getString("labels"), json -> new TreeMap<>(LabelsColumn.parse(json))),
                    row.getLong("nanocredits"),
                    row.getLong("bytes"),
                    row.getString("cost"),
                    row.getString("currency"),
                    row.getInt("estimated") == 1,
                    row.getInt("closed") == 1)));
    return entries;
  }

  /** The shares have an owner, and those other labels. */
  static List<ChargebackEntry> of(List<SpendShare> shares, List<String> others) {
    Map<LabelSet, Map<String, String>> labels = new HashMap<>();
    List<ChargebackEntry> entries = new ArrayList<>();
    for (SpendShare share : shares) {
      Money cost = share.cost();
      entries.add(
          new ChargebackEntry(
              share.day().withDayOfMonth(1),
              share.day(),
              share.account(),
              share.service(),
              requireNonNull(share.labels().get(Dimension.OWNER)),
              labels.computeIfAbsent(share.labels(), set -> named(set, others)),
              share.nanocredits(),
              share.bytes(),
              text(cost),
              cost == null ? null : cost.currency(),
              share.estimated(),
              false));
    }
    return entries;
  }

  private static Map<String, String> named(LabelSet set, List<String> others) {
    Map<String, String> labels = new TreeMap<>();
    for (Dimension label : NAMED) {
      String value = set.get(label);
      if (!isNullOrEmpty(value)) {
        labels.put(label.word(), value);
      }
    }
    for (int i = 0; i < others.size(); i++) {
      String value = set.other(i);
      if (!isNullOrEmpty(value)) {
        labels.put(others.get(i), value);
      }
    }
    return labels;
  }

  /** On the days that they are charged on. Those that agree in these labels share their set. */
  public static List<SpendShare> asShares(
      List<ChargebackEntry> entries, Set<Dimension> wanted, List<String> others) {
    Map<List<?>, LabelSet> sets = new HashMap<>();
    List<SpendShare> shares = new ArrayList<>();
    for (ChargebackEntry entry : entries) {
      List<@Nullable String> values =
          new ArrayList<>(List.of(entry.getAccount(), entry.getService()));
      wanted.stream()
          .filter(Dimension.LABELS::contains)
          .forEach(dimension -> values.add(label(entry, dimension)));
      others.forEach(name -> values.add(entry.getLabels().get(name)));
      shares.add(
          new SpendShare(
              chargedOn(entry),
              sets.computeIfAbsent(values, unused -> labelSet(entry, others)),
              entry.getNanocredits(),
              entry.getBytes(),
              cost(entry),
              entry.getEstimated(),
              false));
    }
    return shares;
  }

  public static LabelSet labelSet(ChargebackEntry entry, List<String> others) {
    Map<String, String> labels = entry.getLabels();
    LabelSet set =
        new LabelSet(
            0,
            new LabelSet.Warehouse(entry.getAccount(), labels.getOrDefault("warehouse", "")),
            labels.get(Owners.WORKLOAD_NAME),
            WorkloadKind.NONE);
    Dimension.LABELS.forEach(dimension -> set.set(dimension, label(entry, dimension)));
    set.setOthers(others.stream().<@Nullable String>map(labels::get).toList());
    return set;
  }

  private static @Nullable String label(ChargebackEntry entry, Dimension dimension) {
    return switch (dimension) {
      case ACCOUNT -> entry.getAccount();
      case SERVICE -> entry.getService();
      case OWNER -> entry.getOwner();
      default -> entry.getLabels().get(dimension.word());
    };
  }

  /** The closed month that it corrects, if it is an adjustment. */
  public static @Nullable YearMonth adjusts(ChargebackEntry entry) {
    return entry.getDay().isBefore(entry.getMonth()) ? YearMonth.from(entry.getDay()) : null;
  }

  /** An adjustment is charged on its month's first day. */
  static LocalDate chargedOn(ChargebackEntry entry) {
    return adjusts(entry) == null ? entry.getDay() : entry.getMonth();
  }

  public static @Nullable Money cost(ChargebackEntry entry) {
    String cost = entry.getCost();
    return cost == null
        ? null
        : new Money(new BigDecimal(cost), requireNonNull(entry.getCurrency()));
  }

  /** Of two in one currency. All but the amounts are the first one's. */
  static ChargebackEntry plus(ChargebackEntry first, ChargebackEntry second) {
    return ChargebackEntry.newBuilder(first)
        .setNanocredits(first.getNanocredits() + second.getNanocredits())
        .setBytes(first.getBytes() + second.getBytes())
        .setCost(text(Money.sum(cost(first), cost(second))))
        .build();
  }

  static ChargebackEntry negated(ChargebackEntry entry) {
    Money cost = cost(entry);
    return ChargebackEntry.newBuilder(entry)
        .setNanocredits(-entry.getNanocredits())
        .setBytes(-entry.getBytes())
        .setCost(cost == null ? null : text(new Money(cost.amount().negate(), cost.currency())))
        .build();
  }

  static boolean chargesNothing(ChargebackEntry entry) {
    Money cost = cost(entry);
    return entry.getNanocredits() == 0 && (cost == null || cost.amount().signum() == 0);
  }

  private static @Nullable String text(@Nullable Money cost) {
    return cost == null ? null : Text.plain(cost.amount());
  }
}
