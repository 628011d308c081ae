package dev.snowfence.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TablesTest {
  @RegisterExtension final SandboxFixture fixture = new SandboxFixture();
  private SandboxFixture.Client ana;

  @BeforeEach
  void aSchemaThatAnaMayBuildIn() throws SQLException {
    fixture.sandbox.createWarehouse("ETL", WarehouseSize.XSMALL);
    ana = fixture.connect(fixture.sandbox.createUser("ANA", "ANALYST", "ETL"));
    fixture.sandbox.admin(
        """
        CREATE DATABASE shop; CREATE SCHEMA shop.mart;
        GRANT USAGE ON DATABASE shop TO ROLE analyst;
        GRANT USAGE, CREATE TABLE ON SCHEMA shop.mart TO ROLE analyst
        """);
  }

  @Test
  void aTableIsDescribedInSnowflakesWordsWithoutWakingAWarehouse() throws SQLException {
    ana.run("CREATE TABLE shop.mart.\"Orders\" (id INT, \"Note\" STRING, at TIMESTAMP, x DOUBLE)");

    assertThat(ana.show("DESCRIBE TABLE shop.mart.\"Orders\"", "name", "type"))
        .containsExactly(
            "ID NUMBER(38,0)", "Note VARCHAR(16777216)", "AT TIMESTAMP_NTZ(9)", "X FLOAT");
    assertThat(ana.errorOf("DESCRIBE TABLE shop.mart.Orders")).isEqualTo(2003);
    fixture.clockAt("1h");
    assertThat(fixture.sandbox.creditsBurned("ETL")).isZero();
  }

  @Test
  void aMergeInsertsUpdatesAndDeletesOnAWarehouse() throws SQLException {
    ana.run("CREATE TABLE shop.mart.stock (id INT PRIMARY KEY, amount NUMBER(38,9))");
    ana.run("INSERT INTO shop.mart.stock VALUES (1, 1), (2, 2), (?, ?)", 3, "3");

    try (Statement statement = ana.connection().createStatement()) {
      assertThat(
              statement.executeUpdate(
                  """
                  MERGE INTO shop.mart.stock t
                  USING (SELECT * FROM (VALUES (1, NULL), (2, 0.000000001), (4, 4)) AS v (id, amount)) s
                  ON t.id = s.id
                  WHEN MATCHED AND s.amount IS NULL THEN DELETE
                  WHEN MATCHED THEN UPDATE SET amount = s.amount
                  WHEN NOT MATCHED THEN INSERT (id, amount) VALUES (s.id, s.amount)
                  """))
          .isEqualTo(3);
    }
    ana.run("DELETE FROM shop.mart.stock WHERE id = 3");

    assertThat(ana.run("SELECT * FROM shop.mart.stock ORDER BY id"))
        .containsExactly("2 0.000000001", "4 4.000000000");
    fixture.clockAt("1h");
    assertThat(fixture.sandbox.creditsBurned("ETL")).isPositive();
  }

  @Test
  void anothersTableIsHiddenUntilItIsGrantedAndThePollerSeesNone() throws SQLException {
    fixture.sandbox.admin("CREATE TABLE shop.mart.pay (amount INT)");
    SandboxFixture.Client poller = fixture.connect(fixture.sandbox.createReader());

    assertThat(ana.errorOf("SELECT * FROM shop.mart.pay")).isEqualTo(2003);
    fixture.sandbox.admin("GRANT SELECT ON ALL TABLES IN SCHEMA shop.mart TO ROLE analyst");
    assertThat(ana.run("SELECT COUNT(*) FROM shop.mart.pay")).containsExactly("0");
    assertThat(ana.errorOf("DELETE FROM shop.mart.pay")).isEqualTo(3001);
    assertThat(ana.errorOf("DROP TABLE shop.mart.pay")).isEqualTo(3001);
    assertThat(ana.errorOf("CREATE TABLE shop.public.mine (id INT)")).isEqualTo(2003);
    assertThat(poller.errorOf("SELECT * FROM shop.mart.pay")).isEqualTo(2003);
  }
}
