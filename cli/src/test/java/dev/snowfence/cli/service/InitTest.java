package dev.snowfence.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.ReusedRsaKeys;
import dev.snowfence.cli.Terminal;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(ReusedRsaKeys.class)
class InitTest {
  @TempDir Path folder;

  private Path configuration() {
    return folder.resolve("prod.yaml");
  }

  private Terminal terminal() {
    return new Terminal(List.of("--config", configuration().toString()));
  }

  private List<String> grantsToTheActuator() throws IOException {
    return Files.readAllLines(folder.resolve("prod-setup.sql")).stream()
        .filter(line -> line.endsWith("TO ROLE SNOWFENCE_ACTUATOR;"))
        .toList();
  }

  @Test
  void theConfigurationLoadsOnceTheAccountIsNamedAndTheKeysArePrivate() throws IOException {
    assertThat(terminal().succeed("init"))
        .contains("Name your account", "snowfence doctor --config");
    assertThat(terminal().run("report", "costs").err()).contains("line 3", "account");

    Files.writeString(
        configuration(),
        Files.readString(configuration()).replace("- account:", "- account: myorg-prod"));

    assertThat(Configuration.read(configuration()).account(null).reader()).isPresent();
    assertThat(grantsToTheActuator()).isEmpty();
    for (String key : List.of("prod-reader.p8", "prod-actuator.p8")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(key))))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void theActuatorGetsRightsOnlyOnWhatIsNamedAndStaysInDryRun() throws IOException {
    terminal()
        .succeed(
            "init",
            "--account",
            "myorg-prod",
            "--watch",
            "bi",
            "--control",
            "etl",
            "--hold",
            "\"it's: a, b\"");

    AccountSection account = Configuration.read(configuration()).account(null);
    assertThat(account.actuator().arming().warehouses()).containsOnlyKeys("ETL", "it's: a, b");
    assertThat(account.actuator().arming().armed()).isEmpty();
    assertThat(folder.resolve("prod-setup.sql"))
        .content()
        .contains("GRANT MONITOR ON WAREHOUSE \"BI\"")
        .doesNotContain("INHERITED", "ALTER ACCOUNT");
    assertThat(grantsToTheActuator())
        .map(line -> line.replace(" TO ROLE SNOWFENCE_ACTUATOR;", ""))
        .containsExactly(
            "GRANT USAGE ON WAREHOUSE \"SNOWFENCE_WH\"",
            "GRANT OPERATE ON WAREHOUSE \"ETL\"",
            "GRANT OPERATE ON WAREHOUSE \"it's: a, b\"",
            "GRANT MODIFY ON WAREHOUSE \"it's: a, b\"");
  }

  @Test
  void ifOneFileIsThereAlreadyNoneIsWritten() throws IOException {
    Path key = Files.writeString(folder.resolve("prod-actuator.p8"), "mine");

    Terminal.Result result = terminal().run("init");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("Nothing was written", key.toString());
    assertThat(folder.toFile().list()).containsExactly("prod-actuator.p8");
    assertThat(key).hasContent("mine");
  }

  @ParameterizedTest
  @CsvSource({
    "--account, https://myorg-prod.snowflakecomputing.com, account identifier",
    "--control, DEV_*, no wildcard",
    "--control, snowfence_wh, own warehouse",
    "--dynamic-table, SALES, DATABASE.SCHEMA.TABLE",
    "--dynamic-table, A.B.SALES, --control"
  })
  void aMistakeSaysWhatToChangeAndWritesNothing(String option, String value, String advice) {
    assertThat(terminal().run("init", option, value).err()).contains(advice);
    assertThat(folder).isEmptyDirectory();
  }
}
