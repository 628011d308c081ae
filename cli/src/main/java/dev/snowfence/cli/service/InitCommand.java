package dev.snowfence.cli.service;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.setup.BillingAccess;
import dev.snowfence.service.setup.GrantScope;
import dev.snowfence.service.setup.SetupFiles;
import dev.snowfence.service.setup.SignInMethod;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Write a configuration, keys, and the SQL that prepares an account.",
      "It contacts nothing and overwrites nothing. Names are written as in SQL."
    },
    footer = "%nExample:%n  snowfence init --account myorg-prod --control TRANSFORM_WH")
public final class InitCommand extends BaseCommand {
  @Option(
      names = "--account",
      paramLabel = "IDENTIFIER",
      description = "The account, such as myorg-myaccount. Default: left for you to fill in.")
  @Nullable String account;

  @Option(
      names = "--watch",
      split = ",",
      paramLabel = "WAREHOUSE",
      description = "Let the reader watch only these live. Default: all, future ones too.")
  List<String> watched = List.of();

  @Option(
      names = "--control",
      split = ",",
      paramLabel = "WAREHOUSE",
      description = "Also let the actuator suspend these, and cancel their queries.")
  List<String> controlled = List.of();

  @Option(
      names = "--hold",
      split = ",",
      paramLabel = "WAREHOUSE",
      description = "Also let it turn their auto-resume off, which takes MODIFY.")
  List<String> held = List.of();

  @Option(
      names = "--acceleration",
      split = ",",
      paramLabel = "WAREHOUSE",
      description = "Also let it turn their query acceleration off, which takes MODIFY.")
  List<String> accelerated = List.of();

  @Option(
      names = "--dynamic-table",
      split = ",",
      paramLabel = "DB.SCHEMA.TABLE",
      description = "Let it suspend these.")
  List<String> tables = List.of();

  @Option(
      names = "--serverless-task",
      split = ",",
      paramLabel = "DB.SCHEMA.TASK",
      description = "Let it suspend these. Name their root tasks too.")
  List<String> tasks = List.of();

  @Option(
      names = "--monitor",
      split = ",",
      paramLabel = "NAME",
      description = "Let the reader see these resource monitors, so that advice proposes no other.")
  List<String> monitors = List.of();

  @Option(
      names = "--billing",
      paramLabel = "KIND",
      description =
          "Also read the organization's billing views. KIND is that of the account that has them: orgadmin (ORGADMIN is enabled) or organization (the organization account).")
  BillingAccess.@Nullable Kind billing;

  @Option(
      names = "--billing-account",
      paramLabel = "IDENTIFIER",
      description = "That account, if it is not the watched one.")
  @Nullable String billingAccount;

  @Option(
      names = "--sign-in",
      paramLabel = "METHOD",
      description =
          "How the users sign in: key_pair (the default), oauth, or workload identity with aws, azure, gcp or oidc.")
  SignInMethod method = SignInMethod.KEY_PAIR;

  @Override
  public Integer call() throws IOException {
    if (account != null) {
      AccountSection.IDENTIFIER.check("--account", account);
    }
    if (billingAccount != null) {
      AccountSection.IDENTIFIER.check("--billing-account", billingAccount);
      if (billing == null) {
        throw new UserError(
            "Say what kind of account that is, with --billing orgadmin or --billing organization.");
      }
    }
    Path data = common.dataDir == null ? DataFolder.USUAL : common.dataDir.toAbsolutePath();
    SetupFiles setupFiles =
        new SetupFiles(
            requireNonNullElse(common.config, Configuration.USUAL),
            data,
            GrantScope.written(watched, controlled, held, accelerated, tables, tasks, monitors),
            Optional.ofNullable(billing).map(kind -> new BillingAccess(kind, billingAccount)),
            method);
    // No placeholder, which might be someone else's account.
    setupFiles.write(
        List.of("account: " + requireNonNullElse(account, " # yours, such as myorg-myaccount")));
    printInstructions(setupFiles);
    return ExitCode.OK;
  }

  private void printInstructions(SetupFiles setupFiles) {
    PrintWriter out = common.out();
    out.printf("Wrote %s and %s.%n", setupFiles.configuration(), setupFiles.script());
    printCredentials(setupFiles);
    if (account == null) {
      out.printf("Name your account in %s.%n", setupFiles.configuration());
    }
    out.printf("Read %s, and run all of it in Snowflake as ACCOUNTADMIN.%n", setupFiles.script());
    if (setupFiles.scope().watchesAll()) {
      out.println(
          "It switches on inherited grants, so that every warehouse is watched, future ones too.");
    }
    if (billingAccount != null) {
      String key = " Its private key is %s.".formatted(setupFiles.billingKey());
      out.printf(
          "Run %s in the account %s.%s%n",
          setupFiles.billingScript(), billingAccount, method == SignInMethod.KEY_PAIR ? key : "");
    }
    common.suggest("doctor", "run");
  }

  private void printCredentials(SetupFiles setupFiles) {
    PrintWriter out = common.out();
    String files = setupFiles.readerKey() + " and " + setupFiles.actuatorKey();
    if (method == SignInMethod.KEY_PAIR) {
      out.printf(
          "Wrote the private keys %s, which only you can read. Keep them out of version control.%n%n",
          files);
      return;
    }
    out.printf(
        "%nIn the SQL, replace each <blank> with a value in single quotes. Each user needs an identity of its own.%n");
    out.println(
        switch (method) {
          case OAUTH ->
              "Set token_url and client_id in the configuration, and put the clients' secrets in %s."
                  .formatted(files);
          case OIDC -> "Keep their ID tokens in %s, or name other files.".formatted(files);
          default -> "For two identities in one process, see docs/connecting.md#workload-identity.";
        });
  }
}
