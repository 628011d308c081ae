package dev.snowfence.connectors.poller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.PollEnd;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Snowflake does not say how QUERY_METERING_HISTORY answers an account that cannot have it. */
class StandardEditionTest extends PollerFixture {
  private static final String VIEW = "QUERY_METERING_HISTORY";

  private void assertTheRestIsReadWithNoProblem(String view) {
    String query = account.run("ETL", "-30h", "1m");

    watchUntil("2h");

    assertThat(queryIds()).containsExactly(query);
    assertThat(facts(PollEnd.class)).flatMap(PollEnd::getProblems).isEmpty();
    assertThat(health().trouble()).isEmpty();
    assertThat(account.statementsWith(view)).as("one try for each round").hasSize(3);
  }

  @Test
  void aViewThatIsMissingIsNoProblem() {
    sandbox.arrange(SimulatedAccount::useStandardEdition);

    assertTheRestIsReadWithNoProblem(VIEW);
  }

  @Test
  void anAccountWithoutTheAiViewHasNoProblem() {
    sandbox.beforeStatement(
        sql -> {
          if (sql.contains("CORTEX_AI_FUNCTIONS")) {
            sandbox.failStatement(1, new SqlError("002003", "42S02", "Object does not exist"));
          }
        });

    assertTheRestIsReadWithNoProblem("CORTEX_AI_FUNCTIONS");
  }

  @ParameterizedTest
  @CsvSource({"000002, 0A000", "002037, 42601"})
  void aViewThatIsRefusedOtherwiseIsNoProblem(String code, String state) {
    sandbox.beforeStatement(
        sql -> {
          if (sql.contains(VIEW)) {
            sandbox.failStatement(1, new SqlError(code, state, "Unsupported feature"));
          }
        });

    assertTheRestIsReadWithNoProblem(VIEW);
  }
}
