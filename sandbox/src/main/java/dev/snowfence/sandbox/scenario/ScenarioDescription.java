package dev.snowfence.sandbox.scenario;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What a scenario tells of itself.
 *
 * @param introduction a sentence to open with, which does not give the trouble away
 * @param warehouse the warehouse that the story concerns
 * @param trouble absent from a story in which nothing goes wrong, and which has no end
 * @param ordinary work of the same day that looks like trouble and is none
 */
public record ScenarioDescription(
    String introduction,
    String warehouse,
    Optional<InjectedProblem> trouble,
    Optional<OrdinaryWork> ordinary) {
  /**
   * The incident.
   *
   * @param start nothing is amiss before this
   * @param end by then the waste is over, or has run long enough to make its point
   */
  public record InjectedProblem(Instant start, Instant end) {}

  /** A job, known by its query tag. */
  public record OrdinaryWork(String tag, String warehouse) {}

  public ScenarioDescription(
      String introduction, String warehouse, Optional<InjectedProblem> trouble) {
    this(introduction, warehouse, trouble, Optional.empty());
  }

  ScenarioDescription(String introduction, String warehouse, Instant start, Duration length) {
    this(introduction, warehouse, Optional.of(new InjectedProblem(start, start.plus(length))));
  }
}
