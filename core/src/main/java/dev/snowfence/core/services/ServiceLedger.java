package dev.snowfence.core.services;

import dev.snowfence.core.history.SeriesDayBuilder;
import dev.snowfence.core.ledger.DirtyHour;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.ledger.RowVersions;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Writer;
import dev.snowfence.state.Change;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Keeps the winning version of each row about a service's hour, and publishes the hour's shares.
 */
public final class ServiceLedger {
  private final StateTable<BillingRow> winners;
  private final StateTable<BillingRow> published;
  private final DirtyHours marks;
  private final Publisher publisher;

  public ServiceLedger(StateTables tables, DirtyHours marks, Publisher publisher) {
    winners = tables.open("service-rows", BillingRow.class);
    published = tables.open("service-shares", BillingRow.class);
    this.marks = marks;
    this.publisher = publisher;
  }

  public void add(String account, Origin origin, ServiceHourRow row) {
    ScopeKey scope = ScopeKey.ofService(account, row.getService());
    long hour = EpochHours.of(row.getHour());
    String key =
        scope.key(hour, RecordKeys.of(row.getSource(), row.getItemisedBy(), row.getEntity()));
    BillingRow known = winners.get(key);
    if (known == null
        || RowVersions.beats(
            origin, row, known.getOrigin(), rowOf(known), ServiceShares::credits)) {
      winners.put(key, new BillingRow(account, origin, row));
      marks.mark(origin.getWriter(), scope, hour, 0);
    }
  }

  /** Publishes the marked hours of one day, and hands them to the account stage. */
  public void settle(Writer writer, ScopeKey scope, List<DirtyHour> day, Consumer<Change> changes) {
    List<HourSummary> summaries = new ArrayList<>();
    SeriesDayBuilder series = new SeriesDayBuilder();
    for (DirtyHour mark : day) {
      summaries.add(
          ServiceSummaries.of(writer, scope, mark.hour(), publish(scope, mark.hour()), series));
      marks.pricedThrough(writer, scope, mark.hour());
    }
    // Warehouses are judged by their own meters.
    if (!scope.title().equals(ServiceNames.WAREHOUSES)) {
      changes.accept(
          new Change(
              List.of(
                  new DaySummary(
                      scope.account(),
                      scope.name(),
                      writer,
                      summaries,
                      series.build(),
                      ByteBuffer.allocate(0)))));
    }
  }

  /** Publishes the shares that have changed, and returns them all. */
  private List<ServiceHourRow> publish(ScopeKey scope, long hour) {
    List<BillingRow> rows =
        winners.under(scope.key(hour)).stream().map(StateTable.Row::value).toList();
    Origin latest =
        rows.stream()
            .map(BillingRow::getOrigin)
            .max(Comparator.comparing(Origin::getObservedAt))
            .orElseThrow();
    SortedMap<String, ServiceHourRow> shares =
        ServiceShares.of(rows.stream().map(ServiceLedger::rowOf).toList());
    Map<String, BillingRow> before = new TreeMap<>();
    published.under(scope.key(hour)).forEach(row -> before.put(row.key(), row.value()));
    shares.forEach(
        (object, share) -> {
          String key = scope.key(hour, object);
          BillingRow row = new BillingRow(scope.account(), latest, share);
          if (!Objects.equals(row, before.remove(key))) {
            published.put(key, row);
            publisher.publish(Topics.BILLING, topicKey(row), row);
          }
        });
    before.forEach(
        (key, gone) -> {
          published.delete(key);
          publisher.publish(Topics.BILLING, topicKey(gone), null);
        });
    return List.copyOf(shares.values());
  }

  /**
   * The unnamed share has the key under which the whole hour was once published, and replaces it.
   */
  private static String topicKey(BillingRow share) {
    ServiceHourRow row = rowOf(share);
    String hour = RecordKeys.of(share.getAccount(), "hour", row.getHour(), row.getService());
    String object = ServiceShares.key(row);
    return object.equals(ServiceShares.UNNAMED) ? hour : hour + '/' + object;
  }

  private static ServiceHourRow rowOf(BillingRow version) {
    return (ServiceHourRow) version.getRow();
  }
}
