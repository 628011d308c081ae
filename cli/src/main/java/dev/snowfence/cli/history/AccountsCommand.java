package dev.snowfence.cli.history;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.HelpOption;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.spend.StoredUsageLookup;
import dev.snowfence.service.history.StoredAccounts;
import dev.snowfence.service.yaml.ValueType;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "accounts",
    description = {
      "List, rename or remove the accounts that have history here.",
      "What was alerted, commanded and done stays on record."
    },
    footer = "%nExample:%n  snowfence accounts rename prod production",
    synopsisSubcommandLabel = "(list | rename | remove)",
    subcommands = {
      AccountsCommand.Listing.class,
      AccountsCommand.Rename.class,
      AccountsCommand.Remove.class
    })
public final class AccountsCommand {
  @Mixin HelpOption help = new HelpOption();

  @Command(
      name = "list",
      description = "List the accounts that have figures.",
      footer = "%nExample:%n  snowfence accounts list")
  static final class Listing extends ReportingCommand {
    @Override
    public Integer call() {
      List<String> names =
          common
              .folder(common.configuration())
              .database()
              .read(session -> new StoredUsageLookup(session).accounts());
      print(
          new ReportLayout<String>()
              .add("account", Content.WORD, name -> name)
              .report(names)
              .whenEmpty("No account has figures yet."));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "rename",
      description = {
        "Move an account's history to another name.",
        "First stop its poller, and change the name in the configuration."
      },
      footer = "%nExample:%n  snowfence accounts rename prod production")
  static final class Rename extends BaseCommand {
    @Parameters(index = "0", paramLabel = "OLD", description = "As `accounts list` shows it.")
    String from = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "Its name from now on.")
    String to = "";

    @Option(
        names = "--merge",
        description = "Allow NEW to have history of its own. Work that both have counts once.")
    boolean merge;

    @Override
    public Integer call() throws IOException, InterruptedException {
      ValueType.NAME.check("The new name", to);
      if (from.equals(to)) {
        throw new UserError("The old name and the new are the same.");
      }
      if (common.configuration().accounts().stream()
          .anyMatch(account -> account.name().equals(from) && account.reader().isPresent())) {
        throw new UserError(
            "The configuration still polls account %s, which would fetch its history again. Change the name there first."
                .formatted(from));
      }
      HistoryChange.run(
          common,
          (installation, rebuild) -> {
            StoredAccounts accounts = new StoredAccounts(installation, rebuild);
            if (!accounts.isRenaming(from, to)
                && storedWith(accounts, from).contains(to)
                && !merge) {
              throw new UserError(
                  "Account %s has history of its own. If %s is the same Snowflake account, add --merge."
                      .formatted(to, from));
            }
            accounts.rename(from, to);
          });
      common.out().printf("The history of account %s is now under %s.%n", from, to);
      return ExitCode.OK;
    }
  }

  @Command(
      name = "remove",
      description = {
        "Take an account's history out of every figure.",
        "First stop its poller. If the configuration still has it, the next run fetches its history anew."
      },
      footer = "%nExample:%n  snowfence accounts remove staging")
  static final class Remove extends BaseCommand {
    @Parameters(paramLabel = "NAME", description = "As `accounts list` shows it.")
    String name = "";

    @Override
    public Integer call() throws IOException, InterruptedException {
      HistoryChange.run(
          common,
          (installation, rebuild) -> {
            StoredAccounts accounts = new StoredAccounts(installation, rebuild);
            storedWith(accounts, name);
            accounts.remove(name);
          });
      common.out().printf("Account %s no longer counts in any figure.%n", name);
      return ExitCode.OK;
    }
  }

  /** All stored names, of which this must be one. */
  @CanIgnoreReturnValue
  private static List<String> storedWith(StoredAccounts accounts, String name) {
    List<String> names = accounts.names();
    if (!names.contains(name)) {
      throw new UserError(
          "No account %s has history here. See: snowfence accounts list".formatted(name));
    }
    return names;
  }
}
