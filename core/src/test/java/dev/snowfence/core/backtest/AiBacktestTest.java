package dev.snowfence.core.backtest;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static dev.snowfence.core.TestRows.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Action;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.Command;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.Settings;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class AiBacktestTest {
  private final UsualWeeks weeks = new UsualWeeks(21);

  /** An hour on an X-Small, from 09:00. */
  private void callAi(int day, Labels labels, double credits) {
    String id = "ai" + day;
    weeks.add(TestRows.query(id, labels, at(day, 9), 8).setNanocreditsPerHour(Credits.ONE).build());
    weeks.add(
        new AiUsageRow(
            id,
            labels,
            TestRows.NO_NOTES,
            at(day, 9),
            "AI_COMPLETE",
            "large",
            credits(credits),
            true));
  }

  @Test
  void aRunawayIsRevealedWhileItRunsWhenThePollerWouldHaveReadIt() {
    for (int day = 0; day < 21; day++) {
      weeks.run(user("ANA"), at(day, 8), 0.2);
    }
    callAi(18, user("ANA"), 500);

    assertThat(weeks.backtest(true).run())
        .singleElement()
        .satisfies(
            result -> {
              assertThat(Duration.between(at(18, 9), result.incident().getDetectedAt()).toMinutes())
                  .isEqualTo(15);
              assertThat(result.incident().getCause()).contains("calls AI_COMPLETE on large");
              assertThat(result.commands())
                  .first()
                  .extracting(Command::getAction)
                  .isEqualTo(Action.CANCEL_QUERIES);
            });
  }

  @Test
  void aiCreditsTakeTheirOwnPriceOrNone() {
    for (int day = 0; day < 21; day++) {
      weeks.run(user("ANA"), at(day, 8), 0.2);
    }
    callAi(18, user("BO"), 500);
    Price credit = price(PriceUnit.CREDIT, "3");

    weeks.settings = Settings.newBuilder().setPrices(List.of(credit)).build();
    assertThat(weeks.watched().get(0).getExcessCost()).isNull();

    weeks.settings =
        Settings.newBuilder().setPrices(List.of(credit, price(PriceUnit.AI_CREDIT, "2"))).build();
    assertThat(weeks.watched().get(0).getExcessCost()).isEqualTo("1003.00");
  }

  private static Price price(PriceUnit unit, String amount) {
    return Price.newBuilder()
        .setFromDay(LocalDate.EPOCH)
        .setUnit(unit)
        .setPerCredit(amount)
        .setCurrency("USD")
        .build();
  }

  @Test
  void aJobThatAlwaysSpendsAiCreditsIsLeftAlone() {
    for (int day = 0; day < 21; day++) {
      callAi(day, TestRows.tag("reviews"), 500);
    }

    assertThat(weeks.watched()).isEmpty();
  }
}
