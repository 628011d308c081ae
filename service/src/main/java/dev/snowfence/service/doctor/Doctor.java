package dev.snowfence.service.doctor;

import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.findings.ShortHistoryNotes;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks all that {@code run} needs. One check's failure never stops another that can be made.
 *
 * @param testAlert how long a test alert stays open; null to send none
 */
public record Doctor(Configuration configuration, DataFolder folder, @Nullable Duration testAlert) {

  /** Returns whether nothing failed. */
  public boolean examine(PrintWriter out) throws InterruptedException {
    Checklist list = new Checklist(out);
    List<AccountSection> polled = configuration.polledAccounts();
    list.heading("Configuration");
    if (polled.isEmpty()) {
      list.fail("No account has a user to sign in as. Write a configuration with: snowfence init");
    } else {
      list.ok("Every key is known, and every value is valid.");
    }
    if (configuration.prices().isEmpty()) {
      list.note("No price is set, so money is shown only where the rate sheet can be read.");
    }
    new StorageCheck(
            configuration.kafka(), folder, polled.stream().map(AccountSection::name).toList(), list)
        .run();
    for (AccountSection account : polled) {
      list.heading("Account %s: reader".formatted(account.name()));
      ReaderVisibleObjects seen = new ReaderCheck(configuration, account, list).run();
      list.heading("Account %s: actuator".formatted(account.name()));
      new ActuatorCheck(account, seen, list).run();
      if (!account.actuator().arming().armed().isEmpty()) {
        noteShortHistory(account.name(), list);
      }
    }
    SinkAndParityGrantsCheck tables = new SinkAndParityGrantsCheck(list);
    configuration.parity().ifPresent(tables::parity);
    configuration.snowflakeSink().ifPresent(tables::sink);
    list.heading("Alerts");
    AlertsCheck alerts = new AlertsCheck(configuration.alerts(), list);
    if (testAlert == null) {
      alerts.checkSecrets();
    } else {
      alerts.page(testAlert);
    }
    return list.conclude();
  }

  private void noteShortHistory(String account, Checklist list) {
    try {
      folder.database().read(StoredHourRange::read).stream()
          .filter(history -> history.account().equals(account))
          .findAny()
          .map(ShortHistoryNotes::beforeArming)
          .orElse(
              List.of(
                  "No history is stored yet. Once it is, run doctor again to see what it is too short to show."))
          .forEach(list::note);
    } catch (DatabaseException | UserError e) {
      list.note("The length of its history could not be read."); // Storage has said why.
    }
  }
}
