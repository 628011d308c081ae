package dev.snowfence.core.services;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Itemisation;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Divides one hour of one service among its objects, so that each credit counts once. */
final class ServiceShares {
  /** The key of the share that has no object. */
  static final String UNNAMED = RecordKeys.of(null, null, null);

  private ServiceShares() {}

  /**
   * METERING_HISTORY gives the total. Its rows may have been read by id, by name or as a sum, which
   * are rival readings of the same credits. The other views only name what is left unnamed.
   *
   * @return by {@link #key}. Empty until METERING_HISTORY has a row
   */
  static SortedMap<String, ServiceHourRow> of(List<ServiceHourRow> rows) {
    Map<Itemisation, List<ServiceHourRow>> readings =
        rows.stream()
            .filter(row -> row.getSource() == Source.METERING_HISTORY)
            .collect(groupingBy(ServiceHourRow::getItemisedBy));
    SortedMap<String, ServiceHourRow> shares = new TreeMap<>();
    if (readings.isEmpty()) {
      return shares;
    }
    List<ServiceHourRow> byName = readings.getOrDefault(Itemisation.NAME, List.of());
    List<ServiceHourRow> byId = readings.getOrDefault(Itemisation.ENTITY_ID, List.of());
    List<ServiceHourRow> items = credits(byName) > credits(byId) || byId.isEmpty() ? byName : byId;
    items.forEach(row -> add(shares, row, row.getComputeNanocredits(), row.getCloudNanocredits()));
    for (ServiceHourRow whole : readings.getOrDefault(Itemisation.NONE, List.of())) {
      long rest = Math.max(0, credits(whole) - credits(items));
      long cloud = items.stream().mapToLong(ServiceHourRow::getCloudNanocredits).sum();
      long restOfCloud = Math.min(rest, Math.max(0, whole.getCloudNanocredits() - cloud));
      if (rest > 0 || items.isEmpty()) {
        add(shares, whole, rest - restOfCloud, restOfCloud);
      }
    }
    name(shares, rows);
    return shares;
  }

  private static void name(Map<String, ServiceHourRow> shares, List<ServiceHourRow> rows) {
    List<ServiceHourRow> unnamed =
        shares.values().stream().filter(share -> share.getObject() == null).toList();
    ListMultimap<ServiceHourRow, ServiceHourRow> objects = LinkedListMultimap.create();
    rows.stream()
        .filter(row -> row.getSource() != Source.METERING_HISTORY && credits(row) > 0)
        .filter(row -> shares.values().stream().noneMatch(share -> mayBeOneObject(share, row)))
        .forEach(row -> shareHolding(row, unnamed).ifPresent(share -> objects.put(share, row)));
    Multimaps.asMap(objects).forEach((share, ofShare) -> divide(shares, share, ofShare));
    if (!objects.isEmpty()) {
      shares.values().removeIf(share -> credits(share) == 0);
    }
  }

  /**
   * METERING_HISTORY may give an object's schema without its name, and the pipes' view gives none.
   */
  private static Optional<ServiceHourRow> shareHolding(
      ServiceHourRow object, List<ServiceHourRow> unnamed) {
    String ofSchema = RecordKeys.of(object.getDatabase(), object.getSchemaName(), null);
    return Stream.of(ofSchema, UNNAMED)
        .flatMap(key -> unnamed.stream().filter(share -> key(share).equals(key)))
        .findFirst()
        .or(
            () ->
                unnamed.stream()
                    .findAny()
                    .filter(only -> unnamed.size() == 1 && object.getDatabase() == null));
  }

  private static void divide(
      Map<String, ServiceHourRow> shares, ServiceHourRow unnamed, List<ServiceHourRow> objects) {
    long named = Math.min(credits(objects), unnamed.getComputeNanocredits());
    long[] parts =
        Credits.split(named, objects.stream().mapToLong(ServiceShares::credits).toArray());
    for (int i = 0; i < parts.length; i++) {
      ServiceHourRow object = objects.get(i);
      add(
          shares,
          object.getDatabase() == null
              ? ServiceHourRow.newBuilder(unnamed).setObject(object.getObject()).build()
              : object,
          parts[i],
          0);
    }
    add(shares, unnamed, -named, 0);
  }

  /** Either view may leave out the database. */
  private static boolean mayBeOneObject(ServiceHourRow a, ServiceHourRow b) {
    return Objects.equals(a.getObject(), b.getObject())
        && (a.getDatabase() == null || b.getDatabase() == null || key(a).equals(key(b)));
  }

  private static void add(
      Map<String, ServiceHourRow> shares, ServiceHourRow of, long compute, long cloud) {
    ServiceHourRow known = shares.get(key(of));
    shares.put(
        key(of),
        new ServiceHourRow(
            of.getService(),
            of.getHour(),
            compute + (known == null ? 0 : known.getComputeNanocredits()),
            cloud + (known == null ? 0 : known.getCloudNanocredits()),
            of.getObject(),
            of.getDatabase(),
            of.getSchemaName(),
            Source.METERING_HISTORY,
            Itemisation.NONE,
            ""));
  }

  static String key(ServiceHourRow row) {
    return RecordKeys.of(row.getDatabase(), row.getSchemaName(), row.getObject());
  }

  static long credits(ServiceHourRow row) {
    return row.getComputeNanocredits() + row.getCloudNanocredits();
  }

  static long credits(Collection<ServiceHourRow> rows) {
    return rows.stream().mapToLong(ServiceShares::credits).sum();
  }
}
