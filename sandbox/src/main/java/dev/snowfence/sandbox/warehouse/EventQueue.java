package dev.snowfence.sandbox.warehouse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** The account's time: events wait here until the outside clock has passed them. */
public final class EventQueue {
  private record Event(Instant at, long order, Runnable action) {}

  private final InstantSource clock;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparing(Event::at).thenComparingLong(Event::order));
  private long scheduled;
  private Instant now;

  public EventQueue(InstantSource clock) {
    this.clock = clock;
    this.now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  /** The time of the event being played, or else of the last catching up. */
  public Instant now() {
    return now;
  }

  public void at(Instant time, Runnable action) {
    events.add(new Event(time.truncatedTo(ChronoUnit.MILLIS), scheduled++, action));
  }

  public void after(Duration delay, Runnable action) {
    at(now.plus(delay), action);
  }

  public void every(Duration period, Instant first, Runnable action) {
    at(
        first,
        () -> {
          action.run();
          every(period, first.plus(period), action);
        });
  }

  /** Plays every event that the outside clock has reached, in order. */
  public void catchUp() {
    Instant target = Collections.max(List.of(now, clock.instant().truncatedTo(ChronoUnit.MILLIS)));
    while (!events.isEmpty() && !events.element().at().isAfter(target)) {
      Event event = events.remove();
      now = event.at();
      event.action().run();
    }
    now = target;
  }
}
