package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParityTest {
  private static final String OLD = "shop.public.old";
  private static final String NEW = "shop.public.new";

  private final Sandbox sandbox = Sandbox.start(InstantSource.system());
  @TempDir Path folder;
  private Terminal terminal;

  @BeforeEach
  void anAuditorBesideThePoller() throws IOException {
    sandbox.createWarehouse("CHECKS", WarehouseSize.XSMALL);
    Identity auditor = sandbox.createUser("AUDITOR", "AUDITOR", "CHECKS");
    Files.writeString(folder.resolve("token"), auditor.accessToken());
    sandbox.admin(
        """
        CREATE DATABASE shop;
        GRANT USAGE ON DATABASE shop TO ROLE auditor;
        GRANT USAGE ON SCHEMA shop.public TO ROLE auditor
        """);
    terminal = configured("parity: {user: AUDITOR, warehouse: CHECKS, token: {file: token}}");
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @Test
  void rowsAabAreNotRowsAbb() {
    table(OLD, "letter VARCHAR, n INT", "('A', 1), ('A', 1), ('B', 1)");
    table(NEW, "letter VARCHAR, n INT", "('A', 1), ('B', 1), ('B', 1)");

    assertThat(checks(4, OLD, NEW))
        .containsExactly(
            "columns,,2,2,same",
            "row_count,,3,3,same",
            "unmatched_rows,,1,1,different",
            "column_values,LETTER,,,different");
  }

  @Test
  void equalTablesWithNullsMatchInAnyOrderUnderTheNamedUser() {
    table(OLD, "a VARCHAR, b FLOAT", "(NULL, NULL), ('x', NULL), (NULL, NULL), ('', 0.5)");
    table(NEW, "a STRING, b DOUBLE", "('', 0.5), (NULL, NULL), (NULL, NULL), ('x', NULL)");

    assertThat(terminal.succeed("parity", OLD, NEW)).contains("The tables match.");
    assertThat(sandbox.statements())
        .isNotEmpty()
        .allMatch(sent -> sent.user().equals("AUDITOR") && sent.tag().equals("snowfence:parity"));
  }

  @Test
  void valuesThatOnlyMovedBetweenRowsAreFoundThoughNoColumnsHashChanges() {
    table(OLD, "id INT, owner VARCHAR", "(1, 'ana'), (2, NULL)");
    table(NEW, "id INT, owner VARCHAR", "(1, NULL), (2, 'ana')");

    assertThat(checks(4, OLD, NEW)).endsWith("unmatched_rows,,2,2,different");
  }

  @Test
  void aChangedTypeNameOrOrderFailsThoughTheValuesAreEqual() {
    table(OLD, "id INT, total NUMBER(10,2), note VARCHAR", "(1, 2, 'x')");
    table(NEW, "id INT, total FLOAT, note VARCHAR", "(1, 2, 'x')");
    table("shop.public.moved", "total NUMBER(10,2), id INT, note VARCHAR", "(2, 1, 'x')");
    table("shop.public.renamed", "\"id\" INT", "(1), (1)");

    assertThat(checks(4, OLD, NEW))
        .contains("column_type,TOTAL,\"NUMBER(10,2)\",FLOAT,different", "unmatched_rows,,0,0,same");
    assertThat(checks(4, OLD, "shop.public.moved"))
        .contains("column_order,ID,1,2,different", "unmatched_rows,,0,0,same");
    assertThat(checks(4, OLD, "shop.public.renamed"))
        .contains("column_name,id,,\"NUMBER(38,0)\",different")
        .endsWith("row_count,,1,2,different");
  }

  @Test
  void whatSnowflakeCallsEqualIsNotAlwaysTheSame() {
    String columns = "name VARCHAR COLLATE 'en-ci', seen TIMESTAMP_TZ, place GEOGRAPHY";
    table(OLD, columns, "('ana', '2026-03-01 23:00:00+00:00', 'POINT(1 2)')");
    table(NEW, columns, "('ANA', '2026-03-01 23:00:00+00:00', 'POINT(1 2)')");
    table("shop.public.east", columns, "('ana', '2026-03-02 01:00:00+02:00', 'POINT(1 2)')");

    assertThat(checks(4, OLD, NEW))
        .endsWith("unmatched_rows,,1,1,different", "column_values,NAME,,,different");
    assertThat(checks(4, OLD, "shop.public.east"))
        .endsWith("unmatched_rows,,1,1,different", "column_values,SEEN,,,different");
  }

  @Test
  void quotedNamesKeepTheirCaseAndSymbolsAndNothingElseReachesSnowflake() {
    String odd = "shop.public.\"My \"\"t\"\".v2; -- ?%s\"";
    String columns = "\"it's \"\"a\"\", (b)?\" INT, c0 INT, in_before INT, b INT";
    table(OLD, columns, "(1, 2, 3, 4)");
    table(odd, columns, "(1, 2, 3, 4)");

    for (String name :
        List.of(
            "old", NEW + "; DROP TABLE x", "shop.public.\"a\"b\"", "shop..x", "SHOP.PUBLIC.OLD")) {
      assertThat(terminal.run("parity", OLD, name).status()).as(name).isEqualTo(2);
    }
    assertThat(sandbox.statements()).isEmpty();
    terminal.succeed("parity", OLD, odd);
  }

  @Test
  void aMatchOfMaskedOrEmptyTablesPassesOnlyIfTheRoleIsSaidToSeeAll() {
    sandbox.admin("CREATE TABLE " + OLD + " (email VARCHAR WITH MASKING POLICY hide)");
    sandbox.admin("CREATE TABLE " + NEW + " (email VARCHAR)");
    grant();

    Terminal.Result empty = terminal.run("parity", OLD, NEW);
    assertThat(empty.status()).isEqualTo(5);
    assertThat(empty.out()).contains("A masking policy covers EMAIL", "Both tables are empty");

    sandbox.admin("INSERT INTO " + OLD + " VALUES ('***'); INSERT INTO " + NEW + " VALUES ('***')");
    assertThat(terminal.run("parity", OLD, NEW).status()).isEqualTo(5);
    assertThat(terminal.succeed("parity", OLD, NEW, "--sees-all")).contains("The tables match.");
  }

  @Test
  void anErrorIsNeitherAPassNorADifference() throws IOException {
    table(OLD, "id INT", "(1)");
    sandbox.admin("CREATE TABLE " + NEW + " (id INT)");
    assertThat(error()).contains("SHOP.PUBLIC.NEW", "SELECT on both tables");

    grant();
    sandbox.timeOutStatement(3);
    assertThat(error()).contains("timeout");

    terminal = configured("");
    assertThat(error()).contains("under parity in the configuration");
    terminal = configured("parity: {user: reader, warehouse: CHECKS, token: {file: token}}");
    assertThat(error()).contains("parity.user is the poller's");
    terminal = configured("parity: {user: A, role: watch, warehouse: W, token: {file: token}}");
    assertThat(error()).contains("parity.role is the poller's");
  }

  private Terminal configured(String parity) throws IOException {
    String yaml =
        """
        accounts:
          - url: jdbc:snowflake://127.0.0.1:%d/
            driver: {ssl: off, account: SANDBOX}
            user: READER
            role: WATCH
            warehouse: POLLS
            token: {file: not-on-this-machine}
        """
            .formatted(sandbox.port());
    Path file = Files.writeString(folder.resolve("snowfence.yaml"), yaml + parity);
    return new Terminal(List.of("--config", file.toString()));
  }

  private void table(String name, String columns, String rows) {
    sandbox.admin("CREATE TABLE " + name + " (" + columns + ")");
    sandbox.admin("INSERT INTO " + name + " VALUES " + rows);
    grant();
  }

  private void grant() {
    sandbox.admin("GRANT SELECT ON ALL TABLES IN SCHEMA shop.public TO ROLE auditor");
  }

  private List<String> checks(int status, String before, String after) {
    Terminal.Result result = terminal.run("parity", before, after, "--format", "csv");
    assertThat(result.status()).as(result.err()).isEqualTo(status);
    return result.out().lines().skip(1).toList();
  }

  private String error() {
    Terminal.Result result = terminal.run("parity", OLD, NEW);
    assertThat(result.status()).as(result.err()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    return result.err();
  }
}
