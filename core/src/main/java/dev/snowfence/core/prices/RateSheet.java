package dev.snowfence.core.prices;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.Price;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * One account's rates. A service is listed only on days when it is used, so a rate holds until the
 * next.
 */
public final class RateSheet {
  private static final String OVERAGE = "overage-";

  /** The sheet does not say how a day's credits fell between two rates, so the dearer is taken. */
  private static final Comparator<Rate> PRECEDENCE =
      comparing(Rate::overage).thenComparing(rate -> new BigDecimal(rate.price.getPerCredit()));

  record Rate(Price price, boolean overage) {}

  /**
   * A row of RATE_SHEET_DAILY, which may list another account than the one that it was read for.
   */
  public record Row(
      String account,
      long observedAtMs,
      String listedAs,
      String serviceType,
      String usageType,
      Price price) {
    /** Older rows call every service COMPUTE, and tell them apart by the usage type alone. */
    String service() {
      return ServiceNames.of(
          serviceType.isEmpty() || serviceType.equals("COMPUTE")
              ? usageType.replace(OVERAGE, "")
              : serviceType);
    }

    Rate rate() {
      return new Rate(price, usageType.startsWith(OVERAGE));
    }

    LocalDate day() {
      return price.getFromDay();
    }
  }

  private final Map<String, NavigableMap<LocalDate, Rate>> services = new HashMap<>();
  private boolean ambiguous;

  private RateSheet(String account, List<Row> rows) {
    Map<String, List<Row>> listed = rows.stream().collect(groupingBy(Row::listedAs));
    for (String name : candidates(account, rows)) {
      listed.getOrDefault(name, List.of()).stream()
          .collect(groupingBy(Row::day))
          .values()
          .forEach(this::addDay);
    }
  }

  static Map<String, RateSheet> byAccount(List<Row> all) {
    Map<String, RateSheet> sheets = new HashMap<>();
    all.stream()
        .collect(groupingBy(Row::account))
        .forEach((account, rows) -> sheets.put(account, new RateSheet(account, rows)));
    return sheets;
  }

  /** An export may list the whole organization. A poll lists the account alone. */
  private static Set<String> candidates(String account, List<Row> rows) {
    String name = Ascii.toUpperCase(account);
    List<Row> latest = latest(rows);
    Set<String> names = latest.stream().map(Row::listedAs).collect(toSet());
    return names.contains(name) ? Set.of(name) : names;
  }

  /** A day is always read whole, so what its latest reading lacks has been withdrawn. */
  private void addDay(List<Row> rows) {
    latest(rows).stream()
        .collect(Collectors.toMap(Row::service, Row::rate, BinaryOperator.maxBy(PRECEDENCE)))
        .forEach(
            (service, rate) -> {
              Rate other =
                  services
                      .computeIfAbsent(service, unused -> new TreeMap<>())
                      .put(rate.price.getFromDay(), rate);
              ambiguous |= other != null && !other.price.equals(rate.price);
            });
  }

  private static List<Row> latest(List<Row> rows) {
    long last = rows.stream().mapToLong(Row::observedAtMs).max().orElseThrow();
    return rows.stream().filter(row -> row.observedAtMs == last).toList();
  }

  boolean isAmbiguous() {
    return ambiguous;
  }

  Optional<Rate> on(String service, LocalDate day) {
    return Optional.ofNullable(ambiguous ? null : services.get(service))
        .map(rates -> rates.floorEntry(day))
        .map(Map.Entry::getValue);
  }
}
