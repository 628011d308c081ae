package dev.snowfence.service.doctor;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.poller.PollerDryRun;
import dev.snowfence.connectors.poller.PollerDryRun.Reading;
import dev.snowfence.connectors.poller.ReaderGrant;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.text.Text;
import java.util.List;
import java.util.function.Predicate;

/** Checks what the billing connection's user can read. */
final class BillingCheck {
  private BillingCheck() {}

  static void run(SnowflakeLogin login, PollerDryRun trial, Checklist list) {
    SignedInChecks.run(
        login, list, (session, role) -> report(trial.runBilling(session), login, role, list));
  }

  private static void report(
      List<Reading> readings, SnowflakeLogin login, String role, Checklist list) {
    if (all(readings, SnowflakeException::lacksWarehouse)) {
      String warehouse = Identifiers.resolve(requireNonNull(login.warehouse()));
      list.fail(
          "The billing user cannot use its warehouse. In the billing account, run:",
          List.of(ReaderGrant.toRunOn(warehouse).statement(role)));
    } else if (all(readings, SnowflakeException::isRefusal)) {
      list.fail(
          "The billing user can read no billing view. In an account with ORGADMIN enabled, run the first of these.\nIn the organization account, run the second as GLOBALORGADMIN. No other account has the views.",
          List.of(
              ReaderGrant.TO_READ_BILLING.statement(role),
              ReaderGrant.TO_READ_BILLING_IN_ORGANIZATION_ACCOUNT.statement(role)));
    } else {
      readings.forEach(reading -> report(reading, list));
    }
  }

  private static void report(Reading reading, Checklist list) {
    if (reading.problem().isEmpty()) {
      list.ok("%s: %s.".formatted(reading.source(), Text.count(reading.rows(), "row")));
    } else if (reading.failure().filter(SnowflakeException::isRefusal).isPresent()) {
      list.note(
          "%s is refused. Under a shared contract, only the funding organization has it."
              .formatted(reading.source()));
    } else {
      list.fail(reading.source() + ": " + reading.problem().get());
    }
  }

  private static boolean all(List<Reading> readings, Predicate<SnowflakeException> failed) {
    return readings.stream().allMatch(reading -> reading.failure().filter(failed).isPresent());
  }
}
