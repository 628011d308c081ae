package dev.snowfence.core.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.TestRows;
import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.SeriesHour;
import java.util.List;
import org.junit.jupiter.api.Test;

class CauseTextTest {
  @Test
  void aUsualFigureThatIsNotKnownIsNotGivenAsZero() {
    assertThat(cause(IncidentKind.MORE_RUNS)).isEqualTo("ran 40 queries within 1 h");
    assertThat(cause(IncidentKind.RESIZED)).isEqualTo("was resized to 8 credits an hour");
  }

  private static String cause(IncidentKind kind) {
    SeriesHour hour =
        SeriesHour.newBuilder(HourSummaries.ofService(0, TestRows.LARGE, 0))
            .setQueries(40)
            .setRate(TestRows.LARGE)
            .build();
    return CauseText.of(
            kind,
            new IncidentEvidence(List.of(hour), List.of(), null, 0, List.of(), 0, 0),
            new CauseText.IncidentSpend(TestRows.LARGE, 0, true, false, null))
        .sentence();
  }
}
