package dev.snowfence.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.snowfence.connectors.actuator.Actuator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** A few seeds of the {@link Simulation}. The script bench/simulate asks for more. */
class SimulationTest {
  private static final int QUICK = 10;

  private final Logger actuator = (Logger) LoggerFactory.getLogger(Actuator.class.getPackageName());

  @BeforeEach
  void hush() {
    actuator.setLevel(Level.OFF);
  }

  @AfterEach
  void speak() {
    actuator.setLevel(null);
  }

  @Test
  void whateverGoesWrongTheFiguresAddUpAndNoActionRepeats() {
    long first = Long.getLong("simulation.first", 0);
    int seeds = Integer.getInteger("simulation.seeds", QUICK);
    Multiset<String> seen = TreeMultiset.create();

    for (long seed = first; seed < first + seeds; seed++) {
      try (Simulation simulation = new Simulation(seed, seen)) {
        simulation.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed %d failed. To run it alone: bench/simulate 1 %1$d%n%s".formatted(seed, e), e);
      }
    }

    if (first == 0 && seeds >= QUICK) {
      assertThat(seen.elementSet())
          .as("what the seeds must cover")
          .contains(
              "cancel_queries done",
              "suspend_warehouse done",
              "hold_warehouse done",
              "release done",
              "undo done",
              "approvals",
              "commands redelivered",
              "actions cut short");
    }
    System.out.printf("%,d seeds from %d passed. They held:%n", seeds, first);
    seen.forEachEntry((what, count) -> System.out.printf("%,9d %s%n", count, what));
  }
}
