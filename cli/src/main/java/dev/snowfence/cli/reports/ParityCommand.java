package dev.snowfence.cli.reports;

import dev.snowfence.cli.options.GateExitCodes;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.connectors.parity.TableParity;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "parity",
    description = {
      "Check that a rewritten model still gives the same table.",
      "Columns and rows are compared inside Snowflake, as the configuration's parity user. It exits with 0 if the tables match, 4 if they differ, and 1 on an error."
    },
    footer = "%nExample:%n  snowfence parity analytics.prod.orders 'analytics.dev.\"Orders\"'")
public final class ParityCommand extends ReportingCommand {
  @Parameters(index = "0", paramLabel = "BEFORE", description = "The old table or view.")
  String before = "";

  @Parameters(index = "1", paramLabel = "AFTER", description = "The new one.")
  String after = "";

  @Option(
      names = "--sees-all",
      description =
          "The role sees every row and real value. Without this, a match of masked or empty tables exits with 5.")
  boolean seesAll;

  @Override
  public Integer call() {
    String old = table("BEFORE", before);
    String rewritten = table("AFTER", after);
    if (old.equals(rewritten)) {
      throw common.misuse("BEFORE and AFTER are the same table, so the check could not fail.");
    }
    TableParity parity = check(old, rewritten);
    if (parity.holds() && parity.mayBeHidden() && !seesAll) {
      print(
          report(parity)
              .withNote(
                  "Undecided: what this role sees matches. If it sees every row and real value, add --sees-all."));
      return GateExitCodes.UNDECIDED;
    }
    print(report(parity).withNote(parity.holds() ? "The tables match." : "The tables differ."));
    return parity.holds() ? ExitCode.OK : GateExitCodes.FAILED;
  }

  private String table(String parameter, String written) {
    if (!written.matches(Identifiers.FULL_NAME)) {
      throw common.misuse(
          parameter
              + " must be DATABASE.SCHEMA.TABLE. Keep a name's case or symbols with double quotes, inside the shell's single ones: 'db.mart.\"My table\"'");
    }
    return Identifiers.quote(Identifiers.path(written));
  }

  private TableParity check(String old, String rewritten) {
    SnowflakeLogin login =
        common
            .configuration()
            .parity()
            .orElseThrow(
                () ->
                    new UserError(
                        "Name a Snowflake user that may read both tables, under parity in the configuration. docs/proof.md shows how."));
    try (SnowflakeSession session = new SnowflakeSession(login, "parity")) {
      return TableParity.check(session, old, rewritten);
    } catch (SnowflakeException e) {
      String remedy =
          " Check the names, and that the role of %s has SELECT on both tables and USAGE on their schemas, their databases and the warehouse."
              .formatted(login.user());
      throw new UserError(
          e.getMessage() + (e.lacksPrivilege() || e.lacksWarehouse() ? remedy : ""), e);
    }
  }

  private static Report report(TableParity parity) {
    return new ReportLayout<TableParity.Check>()
        .add("check", Content.WORD, TableParity.Check::name)
        .add("column", Content.WORD, Place.IF_ANY, TableParity.Check::column)
        .add("before", Content.WORD, TableParity.Check::before)
        .add("after", Content.WORD, TableParity.Check::after)
        .add("result", Content.WORD, check -> check.holds() ? "same" : "different")
        .report(parity.checks())
        .withNotes(parity.notes());
  }
}
