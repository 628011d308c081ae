package dev.snowfence.connectors.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.events.TargetLag;
import dev.snowfence.events.WarehouseSetup;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.util.List;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarehouseSettingsReaderTest extends PollerFixture {
  @BeforeEach
  void watchLive() {
    live = true;
    backfillDays = 0;
  }

  private WarehouseSetup latest() {
    return Iterables.getLast(facts(WarehouseSetup.class));
  }

  private static Tuple settings(WarehouseSetup setup) {
    return tuple(
        setup.getStatementTimeoutSeconds(),
        setup.getQueuedTimeoutSeconds(),
        setup.getMaxConcurrency(),
        setup.getAccountMonitorSeen(),
        setup.getLags());
  }

  @Test
  void aWarehouseThatIsListedButNotMonitoredIsMarkedUntilItIsGranted() {
    sandbox.admin(
        "REVOKE MONITOR ON WAREHOUSE ETL FROM SNOWFENCE_READER; GRANT USAGE ON WAREHOUSE ETL TO PUBLIC");
    pollAt("0s");
    pollAt("1h");
    sandbox.admin("GRANT MONITOR ON WAREHOUSE ETL TO SNOWFENCE_READER");
    pollAt("2h");

    assertThat(facts(WarehouseSetup.class))
        .extracting(WarehouseSetup::getQueriesVisible)
        .containsExactly(false, true);
  }

  @Test
  void theLowerOfTheWarehousesAndTheAccountsTimeoutIsReadOnceADay() {
    sandbox.admin(
        "ALTER ACCOUNT SET STATEMENT_TIMEOUT_IN_SECONDS = 3600;"
            + "ALTER WAREHOUSE ETL SET STATEMENT_TIMEOUT_IN_SECONDS = 7200"
            + " STATEMENT_QUEUED_TIMEOUT_IN_SECONDS = 300 MAX_CONCURRENCY_LEVEL = 4");

    pollAt("0s");
    pollAt("23h");
    assertThat(facts(WarehouseSetup.class))
        .extracting(WarehouseSettingsReaderTest::settings)
        .containsExactly(tuple(3600L, 300L, 4L, false, List.of()));

    pollAt("25h");
    assertThat(facts(WarehouseSetup.class)).hasSize(2);
  }

  @Test
  void theAccountsMonitorIsSeenOnlyOnceItIsGranted() {
    sandbox.admin("CREATE RESOURCE MONITOR CAP; ALTER ACCOUNT SET RESOURCE_MONITOR = CAP");
    pollAt("0s");
    assertThat(latest().getAccountMonitorSeen()).isFalse();

    sandbox.admin("GRANT MONITOR ON RESOURCE MONITOR CAP TO ROLE SNOWFENCE_READER");
    pollAt("25h");
    assertThat(latest().getAccountMonitorSeen()).isTrue();
  }

  @Test
  void theLagsOfScheduledTablesComeWithTheirWarehouse() {
    SubmittedStatement refresh = SubmittedStatement.on("ETL", Duration.ofSeconds(5));
    for (String name : List.of("quick", "FOLLOWER", "STOPPED")) {
      sandbox.arrange(
          it ->
              it.dynamicTables()
                  .create("DB.S." + name, Duration.ofMinutes(5), () -> refresh, account.instant()));
    }
    sandbox.admin(
        """
        GRANT USAGE ON DATABASE DB TO SNOWFENCE_READER;
        GRANT USAGE ON SCHEMA DB.S TO SNOWFENCE_READER;
        GRANT MONITOR ON ALL DYNAMIC TABLES IN DATABASE DB TO SNOWFENCE_READER;
        ALTER DYNAMIC TABLE DB.S.FOLLOWER SET TARGET_LAG = DOWNSTREAM;
        ALTER DYNAMIC TABLE DB.S.STOPPED SUSPEND
        """);

    pollAt("0s");

    assertThat(latest().getLags())
        .containsExactly(
            new TargetLag("DB.S.\"quick\"", 300L), new TargetLag("DB.S.FOLLOWER", null));
  }

  @Test
  void aRefusedStatementLeavesItsSettingUnknownAndATimeoutEndsTheReading() throws Exception {
    try (SnowflakeSession session = new SnowflakeSession(account.signIn(reader), "poller")) {
      WarehouseSettingsReader setups = new WarehouseSettingsReader(session);
      sandbox.failStatement(2, SqlError.forbidden(Securable.ACCOUNT));
      assertThat(setups.read(List.of("ETL")).values())
          .extracting(WarehouseSettingsReaderTest::settings)
          .containsExactly(tuple(172_800L, 0L, 8L, null, List.of()));

      sandbox.timeOutStatement(1);
      assertThatThrownBy(() -> setups.read(List.of("ETL"))).hasMessageContaining("timeout");
      assertThat(account.statementsWith("IN WAREHOUSE")).hasSize(1);
    }
    assertThat(sandbox.creditsBurned(Sandbox.POLLING_WAREHOUSE)).isZero();
  }
}
