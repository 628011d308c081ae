package dev.snowfence.core.incidents;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static dev.snowfence.events.WarehouseEventName.ALTER_WAREHOUSE;
import static dev.snowfence.events.WarehouseEventName.RESIZE_WAREHOUSE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Incident;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.Writer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An incident about size or idle time says who changed the warehouse. */
class WarehouseChangesTest {
  private final UsualWeeks weeks = new UsualWeeks(28);

  private static WarehouseEventRow altered(Instant time, String user) {
    return new WarehouseEventRow(time, ALTER_WAREHOUSE, user);
  }

  private static String by(String user, Instant time) {
    return "by %s at %s UTC".formatted(user, time.toString().substring(0, 16).replace('T', ' '));
  }

  private static String cause(List<Incident> incidents) {
    return Iterables.getOnlyElement(incidents).getCause();
  }

  /** From 03:00 on day 25. */
  private UsualWeeks leftRunning() {
    return weeks
        .nightly("orders", 2, day -> 7.5)
        .meter(hour -> hour % 24 == 2 || (hour > 25 * 24 + 2 && hour < 26 * 24) ? 8 : 0);
  }

  @Test
  void aResizeNamesWhoResizedAndNotWhoAlteredSomethingElseOrUndidIt() {
    for (int hour = 0; hour < 28 * 24; hour++) {
      for (int model = 0; model < 3; model++) {
        QueryRow.Builder row =
            TestRows.query(
                hour + "-" + model, TestRows.model("m" + model), at(0, hour + model / 4.0), 0.4);
        boolean resized = hour / 24 == 25;
        weeks.add(
            (resized ? row.setSize("3X-Large").setNanocreditsPerHour(credits(64)) : row).build());
      }
    }
    weeks
        .add(new WarehouseEventRow(at(25, 0), RESIZE_WAREHOUSE, "ANA"))
        .add(altered(at(25, 0.5), "TERRAFORM"))
        .add(new WarehouseEventRow(at(26, 0), RESIZE_WAREHOUSE, "ON_CALL"));

    assertThat(List.of(cause(weeks.imported().incidents()), cause(weeks.watched())))
        .allMatch(cause -> cause.endsWith("usually 8; resized " + by("ANA", at(25, 0))));
  }

  @Test
  void idleTimeNamesTheLastChangeBeforeIt() {
    leftRunning()
        .add(altered(at(22, 9), "TERRAFORM"))
        .add(altered(at(24, 17), "ANA"))
        .add(altered(at(25, 23.5), "ON_CALL"));

    assertThat(List.of(cause(weeks.imported().incidents()), cause(weeks.watched())))
        .allMatch(cause -> cause.endsWith("; altered " + by("ANA", at(24, 17))));
  }

  @Test
  void manyChangesInItsFirstHourGiveTheFirstAndTheLastInAnyOrder() {
    leftRunning()
        .add(altered(at(25, 3.75), "LAST"))
        .add(altered(at(25, 3.25), "MIDDLE"))
        .add(altered(at(25, 3.5), "MIDDLE"))
        .add(altered(at(25, 3), "FIRST"));

    assertThat(cause(weeks.imported().incidents()))
        .endsWith(
            "; altered %s, then altered %s"
                .formatted(by("FIRST", at(25, 3)), by("LAST", at(25, 3.75))));
  }

  @Test
  void aChangeOfOverAWeekBeforeIsNotNamed() {
    leftRunning().add(altered(at(17, 12), "ANA"));

    assertThat(cause(weeks.imported().incidents())).doesNotContain("ANA");
  }

  @Test
  void nobodyIsNamedUntilTheViewHasCaughtUp() {
    CoreFixture core =
        leftRunning()
            .covers(Source.QUERY_HISTORY, 0, 28)
            .covers(Source.WAREHOUSE_METERING_HISTORY, 0, 28)
            .covers(Source.WAREHOUSE_EVENTS_HISTORY, 0, 25)
            .add(altered(at(22, 9), "TERRAFORM"))
            .imported();
    assertThat(cause(core.incidents())).doesNotContain("altered");

    core.send(
        CoreFixture.origin(Writer.BACKFILL, at(28, 1), false),
        Source.WAREHOUSE_EVENTS_HISTORY,
        altered(at(25, 1), "ANA"));

    assertThat(cause(core.incidents())).endsWith("; altered " + by("ANA", at(25, 1)));
  }
}
