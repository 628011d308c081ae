package dev.snowfence.reporting.web.data;

import com.google.common.collect.Comparators;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.WarehouseRate;
import dev.snowfence.reporting.tables.ReportNotices;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What "now" means: the latest time that the data speaks of.
 *
 * @param first the first hour with usage, or null if there is none
 * @param polled whether the latest data came from a poll, rather than an import
 * @param clock the real time
 * @param notices why the figures may not be whole
 */
public record LatestDataTime(
    @Nullable Instant first,
    Instant now,
    boolean polled,
    List<SourceState> sources,
    Instant clock,
    List<String> notices) {
  static LatestDataTime read(DatabaseSession session, InstantSource source) {
    Instant clock = source.instant();
    List<SourceState> sources = SourceState.readAll(session);
    List<String> notices = ReportNotices.read(session);
    Instant last = hour(session, "MAX", clock);
    Optional<Instant> polled =
        lastRead(sources).filter(time -> last == null || !time.isBefore(last));
    Instant now =
        polled.orElse(
            last == null ? clock : Comparators.min(last.plusMillis(UtcDays.HOUR_MS), clock));
    return new LatestDataTime(
        hour(session, "MIN", clock), now, polled.isPresent(), sources, clock, notices);
  }

  /** Together in one SELECT, MIN and MAX would have SQLite read every hour. */
  private static @Nullable Instant hour(DatabaseSession session, String aggregate, Instant until) {
    long ms =
        session.number(
            Sql.of(
                "SELECT " + aggregate + "(hour_ms) FROM warehouse_hours WHERE hour_ms <= ?",
                until));
    return ms == 0 ? null : Instant.ofEpochMilli(ms);
  }

  private static Optional<Instant> lastRead(List<SourceState> sources) {
    return sources.stream()
        .map(SourceState::readAt)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder());
  }

  public boolean isEmpty() {
    return first == null;
  }

  public boolean isLive() {
    return polled && isRecent(now);
  }

  /** Why a watch that should be going on may miss a spike. Null if it is well, or there is none. */
  public @Nullable String warning() {
    if (polled && !isLive()) {
      return "Out of date: Snowflake was last read %s.".formatted(age(now));
    }
    List<SourceState> unread =
        sources.stream()
            .filter(one -> one.readAt() != null)
            .filter(one -> one.problem() != null || (polled && !isWatching(one.account())))
            .toList();
    if (unread.isEmpty() || !polled) {
      return null;
    }
    return "Out of date: %s not being read."
        .formatted(
            unread.size() == 1 ? unread.get(0).source() + " is" : unread.size() + " sources are");
  }

  /** Whether this polled account is still being read. */
  public boolean isWatching(String account) {
    return lastRead(sources.stream().filter(one -> one.account().equals(account)).toList())
        .filter(this::isRecent)
        .isPresent();
  }

  private boolean isRecent(Instant time) {
    return Duration.between(time, clock).compareTo(WarehouseRate.FRESH) <= 0;
  }

  public LocalDate firstDay() {
    return first == null ? lastDay() : UtcDays.of(first);
  }

  /** Data that ends at midnight has nothing of the new day. */
  public LocalDate lastDay() {
    return UtcDays.of(now.toEpochMilli() - 1);
  }

  public String age(Instant time) {
    Duration age = Duration.between(time, clock);
    if (age.toMinutes() < 1) {
      return "just now";
    }
    if (age.toHours() < 2) {
      return age.toMinutes() + " min ago";
    }
    return age.toDays() < 2 ? age.toHours() + " hours ago" : age.toDays() + " days ago";
  }
}
