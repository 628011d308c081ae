package dev.snowfence.core.suspension;

import com.google.common.base.Ascii;
import dev.snowfence.core.evidence.EvidenceStore;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.IdleWatchState;
import dev.snowfence.state.SuspendPlan;
import dev.snowfence.state.WarehouseSnapshot;
import dev.snowfence.topics.ActionDeadlines;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The account stage's part: commands an early suspension when a warehouse's plan says so. */
public final class SuspendCommands {
  /** While a warehouse is idle, a poll ends at every tick. A longer silence is an outage. */
  private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

  private final StateTable<SuspendPlan> plans;
  private final StateTable<IdleWatchState> watches;
  private final StateTable<SourceRead> lastReads;
  private final EvidenceStore evidence;
  private final Publisher publisher;

  public SuspendCommands(StateTables tables, EvidenceStore evidence, Publisher publisher) {
    plans = tables.open("plan", SuspendPlan.class);
    watches = tables.open("idle", IdleWatchState.class);
    lastReads = tables.open("idle-read", SourceRead.class);
    this.evidence = evidence;
    this.publisher = publisher;
  }

  /** Whether an early suspension could follow, so that the poller must end every poll. */
  public static boolean isIdleAndSuspendable(WarehouseRow row) {
    return isSuspendable(row) && row.getRunning() + row.getQueued() == 0;
  }

  private static boolean isSuspendable(WarehouseRow row) {
    String type = Ascii.toUpperCase(Objects.toString(row.getType(), ""));
    return row.getState().equals("STARTED")
        && row.getAutoResume()
        && row.getResumedAt() != null
        && !type.equals("ADAPTIVE")
        && !type.equals("INTERACTIVE");
  }

  public void add(SuspendPlan plan) {
    plans.put(new ScopeKey(plan.getAccount(), plan.getWarehouse()).key(), plan);
  }

  /** Only a poll that has just read SHOW WAREHOUSES knows that a warehouse is idle still. */
  public void decide(UsageEvent event) {
    PollEnd end = (PollEnd) event.getFact();
    List<String> names = end.getSettings().getSuspendIdle();
    Optional<SourceRead> latest =
        end.getReads().stream()
            .filter(read -> read.getSource() == Source.SHOW_WAREHOUSES)
            .max(Comparator.comparing(SourceRead::getTo));
    if (names.isEmpty() || latest.isEmpty()) {
      return;
    }
    String account = event.getAccount();
    Instant now = latest.get().getTo();
    SourceRead before = lastReads.get(RecordKeys.of(account));
    lastReads.put(RecordKeys.of(account), latest.get());
    boolean unbroken = before != null && !now.isAfter(before.getTo().plus(LONGEST_GAP));
    names.forEach(name -> decide(new ScopeKey(account, name), now, unbroken));
  }

  private void decide(ScopeKey warehouse, Instant now, boolean unbroken) {
    SuspendPlan plan = plans.get(warehouse.key());
    WarehouseSnapshot shown = evidence.of(warehouse).snapshot();
    if (plan == null || shown == null || !isSuspendable(shown.getRow())) {
      return;
    }
    WarehouseRow row = shown.getRow();
    long nowMs = now.toEpochMilli();
    IdleWatch before = IdleWatch.of(watches.get(warehouse.key()));
    IdleWatch watch =
        (unbroken ? before : before.interrupted())
            .seen(
                nowMs,
                Objects.requireNonNull(row.getResumedAt()).toEpochMilli(),
                !isIdleAndSuspendable(row),
                EarlySuspension.MINIMUM_MS + plan.getColdCacheMs());
    Long waitMs = plan.getWaitMs();
    if (waitMs != null && watch.isDue(nowMs, waitMs)) {
      command(warehouse, row, now, nowMs - watch.idleSince(), waitMs);
      watch = watch.commanded(nowMs);
    }
    if (!watch.equals(before)) {
      watches.put(warehouse.key(), watch.toState());
    }
  }

  private void command(
      ScopeKey warehouse, WarehouseRow row, Instant now, long idleMs, long waitMs) {
    String id = RecordKeys.digest(warehouse.account(), warehouse.name(), now);
    publisher.publish(
        Topics.SUSPEND_COMMANDS,
        id,
        new SuspendCommand(
            id,
            warehouse.account(),
            warehouse.name(),
            now,
            now.plus(ActionDeadlines.SUSPEND_COMMAND_LIFE),
            Objects.requireNonNull(row.getResumedAt()),
            row.getAutoSuspendSeconds(),
            row.getNanocreditsPerHour(),
            "Seen idle for %d s. On its latest queries, a wait of %d s gains most."
                .formatted(idleMs / 1000, waitMs / 1000)));
  }
}
