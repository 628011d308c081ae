package dev.snowfence.core.incidents;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.AlertedIncident;
import dev.snowfence.events.Incident;
import dev.snowfence.state.StoredIncident;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reconciles the incidents that today's rules derive from the past with those that were really
 * alerted. The record wins: each keeps its id, culprit and time of detection, and goes on from the
 * alert and the command that were last sent. What these rules would have sent is forgotten. Where
 * detail has expired, the record is all that there is, whether it was alerted or not.
 */
public final class IncidentReconciler {
  private final StateTable<StoredIncident> table;
  private final IncidentStore store;
  private final Publisher publisher;
  private final ExpiredDetail expired;

  public IncidentReconciler(StateTables tables, Publisher publisher, ExpiredDetail expired) {
    this.expired = expired;
    table = tables.open("incident", StoredIncident.class);
    store = new IncidentStore(tables, Publisher.NONE);
    this.publisher = publisher;
  }

  /** Publishes every incident of the partition as it then is. */
  public void run(List<AlertedIncident> alerted) {
    ListMultimap<ScopeKey, AlertedIncident> records =
        Multimaps.index(alerted, each -> BilledServices.scopeOf(each.getIncident()));
    Set<ScopeKey> warehouses = new TreeSet<>(Comparator.comparing(each -> each.key()));
    warehouses.addAll(records.keySet());
    table
        .range("", Character.toString(Character.MAX_CODE_POINT))
        .forEach(row -> warehouses.add(BilledServices.scopeOf(row.value().getIncident())));

    for (ScopeKey warehouse : warehouses) {
      IncidentStore.WarehouseIncidentSet stored = store.open(warehouse, 0);
      List<TrackedIncident> incidents = reconcile(stored.incidents(), records.get(warehouse));
      stored.replaceWith(incidents);
      incidents.forEach(
          each -> publisher.publish(Topics.INCIDENTS, each.incident.getId(), each.incident));
    }
  }

  private List<TrackedIncident> reconcile(
      List<TrackedIncident> derived, List<AlertedIncident> records) {
    Set<String> ids = new HashSet<>();
    records.forEach(record -> ids.add(record.getIncident().getId()));
    List<AlertedIncident> latestFirst = new ArrayList<>(records);
    // Where these rules see one incident in place of several, the last of those goes on as it.
    latestFirst.sort(
        Comparator.comparing((AlertedIncident each) -> each.getIncident().getStartedAt())
            .thenComparing(each -> each.getIncident().getId())
            .reversed());

    List<TrackedIncident> incidents = new ArrayList<>();
    for (AlertedIncident record : latestFirst) {
      List<TrackedIncident> counterparts = counterparts(record.getIncident(), derived, ids);
      derived.removeAll(counterparts);
      TrackedIncident resumed = new AlertedIncidentTracking(record, counterparts).resume();
      if (expired.covers(record.getIncident()) && !resumed.isOpen()) {
        resumed.incident = record.getIncident();
      }
      incidents.add(resumed);
    }
    derived.removeIf(each -> expired.covers(each.incident));
    for (TrackedIncident unannounced : derived) {
      unannounced.lastAlert = null;
      unannounced.step = null;
      incidents.add(unannounced);
    }
    return incidents;
  }

  /** The derived incidents that are the recorded incident, or a part of it, in order. */
  private static List<TrackedIncident> counterparts(
      Incident recorded, List<TrackedIncident> derived, Set<String> recordedIds) {
    boolean sameId =
        derived.stream().anyMatch(each -> each.incident.getId().equals(recorded.getId()));
    return derived.stream()
        .filter(
            each -> {
              Incident other = each.incident;
              boolean sameCulprit = other.getCulprit().equals(recorded.getCulprit());
              boolean unclaimed = !recordedIds.contains(other.getId());
              return other.getId().equals(recorded.getId())
                  || (overlap(recorded, other)
                      && (sameId
                          ? sameCulprit
                              && unclaimed
                              && other.getStartedAt().isAfter(recorded.getStartedAt())
                          : sameCulprit || (unclaimed && mayBeOne(recorded, other))));
            })
        .sorted(Comparator.comparing(TrackedIncident::lastHour))
        .toList();
  }

  /** In whole hours, since other rules may draw its start and end elsewhere. */
  private static boolean overlap(Incident a, Incident b) {
    return EpochHours.of(a.getStartedAt()) <= AlertedIncidentTracking.lastHour(b)
        && EpochHours.of(b.getStartedAt()) <= AlertedIncidentTracking.lastHour(a);
  }

  /** Two workloads that share no query are two problems, even at the same time. */
  private static boolean mayBeOne(Incident a, Incident b) {
    String workload = a.getLabels().getWorkload();
    return workload == null
        || b.getLabels().getWorkload() == null
        || workload.equals(b.getLabels().getWorkload())
        || !Collections.disjoint(a.getTopQueryIds(), b.getTopQueryIds());
  }
}
