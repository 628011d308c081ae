package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.QueryRow;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("changes the default time zone")
class LocalClockTest extends PollerFixture {
  @Test
  void aWrongLocalClockAndAnotherTimeZoneChangeNothing() {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
    try {
      localClockAhead = time("50h");
      query("25m", "q", "-20m");
      watchUntil("2h");
      stopPoller();
      localClockAhead = time("-50h");
      watchUntil("3h");
    } finally {
      TimeZone.setDefault(usual);
    }

    assertThat(facts(QueryRow.class)).extracting(QueryRow::getEndedAt).containsExactly(at("-20m"));
    assertThat(events())
        .extracting(event -> event.getOrigin().getObservedAt())
        .isSorted()
        .allMatch(observed -> observed.isBefore(at("3h1s")));
  }
}
