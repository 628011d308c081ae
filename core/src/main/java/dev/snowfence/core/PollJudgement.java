package dev.snowfence.core;

import dev.snowfence.core.history.BilledCloudServices;
import dev.snowfence.core.incidents.IncidentTracker;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the hours that a poll has changed, one scope after another and an hour a piece. */
final class PollJudgement implements PollWork {
  private final DirtyHours marks;
  private final BilledCloudServices cloud;
  private final IncidentTracker incidents;
  private final String account;
  private final IncidentTracker.Poll poll;
  private final Writer writer;
  private @Nullable Deque<ScopeKey> unjudged;
  private final Map<ScopeKey, IncidentTracker.HourScan> scans = new LinkedHashMap<>();

  PollJudgement(
      DirtyHours marks,
      BilledCloudServices cloud,
      IncidentTracker incidents,
      String account,
      IncidentTracker.Poll poll) {
    this.marks = marks;
    this.incidents = incidents;
    this.poll = poll;
    writer = poll.origin().getWriter();
    this.cloud = cloud;
    this.account = account;
  }

  private Deque<ScopeKey> scopes() {
    return new ArrayDeque<>(
        Stream.concat(
                marks.warehouses(writer, account).stream(), incidents.watched(account).stream())
            .distinct()
            .sorted()
            .map(name -> new ScopeKey(account, name))
            .toList());
  }

  @Override
  public boolean advance() {
    if (unjudged == null) {
      // First, since one warehouse's rows can change what another's cloud services cost.
      if (cloud.billNextDay(writer, account, poll.coverage())) {
        return true;
      }
      unjudged = scopes();
    }
    ScopeKey warehouse = unjudged.peekFirst();
    if (warehouse != null) {
      IncidentTracker.HourScan scan =
          scans.computeIfAbsent(
              warehouse, key -> incidents.follow(key, marks.hours(writer, key), poll));
      if (scan.advance()) {
        return true;
      }
      unjudged.removeFirst();
    }
    // A routine poll's alerts and commands all follow from its last piece, so none is sent twice.
    if (unjudged.isEmpty() || !poll.isRoutine()) {
      scans.forEach(
          (key, scan) -> {
            scan.end();
            marks.clear(writer, key);
          });
      scans.clear();
    }
    return !unjudged.isEmpty();
  }
}
