package dev.snowfence.cli.service;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.service.Service;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.config.WebSection;
import dev.snowfence.service.logging.LogSetup;
import dev.snowfence.service.roles.RoleName;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Watch the configured accounts until stopped.",
      "SIGTERM or Ctrl-C stops it cleanly. A role waits out an outage; one that cannot go on fails the process."
    },
    footer = "%nExample:%n  snowfence run --config prod.yaml --only poller,streams,sink")
public final class RunCommand extends BaseCommand {
  @Option(
      names = "--only",
      split = ",",
      paramLabel = "ROLE",
      description = "Run only these of: ${COMPLETION-CANDIDATES}.")
  Set<RoleName> only = Set.of();

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The HTTP port; 0 takes a free one. Default: web.port, or " + WebSection.USUAL_PORT + ".")
  @Nullable Integer port;

  @Option(names = "--json-logs", description = "Log one JSON object to a line.")
  boolean jsonLogs;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (port != null && (port < 0 || port > WebSection.LAST_PORT)) {
      throw common.misuse("--port must be from 0 to " + WebSection.LAST_PORT + ".");
    }
    if (jsonLogs) {
      LogSetup.json();
    }
    try {
      serve();
      return ExitCode.OK;
    } catch (IOException | RuntimeException fault) {
      if (!jsonLogs) {
        throw fault;
      }
      // The last line is the one that a log collector must not fail to parse.
      log().error(ErrorMessages.of(fault), log().isDebugEnabled() ? fault : null);
      return ExitCode.SOFTWARE;
    }
  }

  private void serve() throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    Set<RoleName> roles = only.isEmpty() ? EnumSet.allOf(RoleName.class) : EnumSet.copyOf(only);
    Signals.interruptThisThread();
    try {
      new Service(configuration, common.folder(configuration), roles)
          .run(Optional.ofNullable(port).or(configuration.web()::port));
    } catch (InterruptedException | IOException | RuntimeException e) {
      if (!Signals.caused(e)) {
        throw e;
      }
      log().info("Stopped.");
    }
  }

  /** Not a field, since every command's class is loaded to parse any command line. */
  private static Logger log() {
    return LoggerFactory.getLogger(Service.class);
  }
}
