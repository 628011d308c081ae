package dev.snowfence.core.allowances;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.snowfence.core.services.ServiceObject;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Action;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentHour;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Lesson;
import dev.snowfence.events.Origin;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.state.Series;
import dev.snowfence.topics.NamePatterns;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What an expectation is about, as both the topology and the actuator read it. */
public final class Expectations {
  private Expectations() {}

  /** The same work may cost as much again, on any warehouse. The caller says who asks, and why. */
  public static Expectation.Builder lessonOf(Incident incident, Instant now) {
    Labels labels = incident.getLabels();
    String work =
        Stream.of(labels.getWorkload(), labels.getWorkloadName(), labels.getDag(), labels.getTag())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    // With no work named, the culprit of serverless spend is its service.
    String scope =
        incident.getWarehouse().isEmpty() ? incident.getCulprit() : incident.getWarehouse();
    boolean open = incident.getState() == IncidentState.OPEN;
    return Expectation.newBuilder()
        .setAccount(incident.getAccount())
        .setWarehouse(work == null ? scope : null)
        .setWorkload(work)
        .setFrom(incident.getStartedAt())
        .setAskedAt(now)
        .setLesson(
            new Lesson(
                incident.getId(),
                incident.getKind(),
                incident.getPattern(),
                open ? now : incident.getEvidenceAt(),
                dearestDay(incident)));
  }

  private static long dearestDay(Incident incident) {
    List<IncidentHour> hours = incident.getHours();
    return hours.stream()
        .map(first -> Range.closedOpen(first.getHour(), first.getHour().plus(Duration.ofDays(1))))
        .mapToLong(
            day ->
                hours.stream()
                    .filter(hour -> day.contains(hour.getHour()))
                    .mapToLong(
                        hour -> hour.getObservedNanocredits() - hour.getExpectedNanocredits())
                    .sum())
        .map(excess -> Math.max(0, excess))
        .max()
        .orElse(incident.getExcessNanocredits());
  }

  /** The event by which the topology learns of it. Its versions share a partition. */
  public static UsageEvent event(Expectation expectation, Instant now) {
    Origin origin = new Origin(Writer.PERSON, expectation.getId(), 0, now, false, false);
    return new UsageEvent(expectation.getAccount(), "", origin, expectation);
  }

  public static boolean hasEnded(Expectation expectation, Instant now) {
    return !now.isBefore(requireNonNullElse(expectation.getUntil(), Instant.MAX));
  }

  /** A hold, or a command on a DAG or a whole warehouse, does not say whose work it would stop. */
  public static boolean mayCover(Expectation expectation, Command command, Instant now) {
    Labels labels = command.getLabels();
    return expectation.getAccount().equals(command.getAccount())
        && firstHour(expectation) <= EpochHours.of(now)
        && !hasEnded(expectation, now)
        && NamePatterns.match(expectation.getWarehouse(), command.getWarehouse())
        && (command.getAction() == Action.HOLD_WAREHOUSE
            || labels.getWorkload() == null
            || matches(expectation, labels));
  }

  static boolean matches(Expectation expectation, Labels labels) {
    return Stream.of(
            labels.getWorkload(), labels.getWorkloadName(), labels.getDag(), labels.getTag())
        .anyMatch(name -> NamePatterns.match(expectation.getWorkload(), name));
  }

  /** The name by which a lesson knows a series. */
  static String nameOf(Series series) {
    return ServiceObject.of(series).map(ServiceObject::fullName).orElse(series.getName());
  }

  /** Spend is known by the hour, so a period begins on one. */
  static long firstHour(Expectation expectation) {
    return EpochHours.of(expectation.getFrom());
  }

  static long endMs(Expectation expectation) {
    Instant until = expectation.getUntil();
    return until == null ? Long.MAX_VALUE : until.toEpochMilli();
  }
}
