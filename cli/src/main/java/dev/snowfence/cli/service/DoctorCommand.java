package dev.snowfence.cli.service;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.doctor.Doctor;
import dev.snowfence.service.signals.Signals;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Check the configuration, Kafka, the schema registry, the database and each account's grants.",
      "It runs the poller's statements once, which wakes the polling warehouse. It publishes and stops nothing, so it is safe beside run. The exit status is 1 if a check fails."
    },
    footer = "%nExample:%n  snowfence doctor --test-alert")
public final class DoctorCommand extends BaseCommand {
  @Option(
      names = "--test-alert",
      arity = "0..1",
      fallbackValue = "60",
      paramLabel = "SECONDS",
      description =
          "Page every receiver, and resolve the alert after so long. Default: ${FALLBACK-VALUE}.")
  @Nullable Integer testAlert;

  @Override
  public Integer call() throws InterruptedException {
    Configuration configuration = common.configuration();
    if (testAlert != null && testAlert < 1) {
      throw new UserError("--test-alert takes a number of seconds from 1 up.");
    }
    Signals.interruptThisThread();
    Duration openFor = testAlert == null ? null : Duration.ofSeconds(testAlert);
    Doctor doctor = new Doctor(configuration, common.folder(configuration), openFor);
    return doctor.examine(common.out()) ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
