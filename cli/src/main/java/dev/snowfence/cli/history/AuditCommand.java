package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.GateExitCodes;
import dev.snowfence.streams.audit.Audit;
import dev.snowfence.streams.audit.AuditResult;
import dev.snowfence.streams.audit.IncidentTimeline;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = {
      "Check costs, incidents and commands against the stored rows.",
      "It derives them all again, and changes nothing. The exit status is 4 if they differ. With an ID, it tells that incident's whole story instead."
    },
    footer = "%nExample:%n  snowfence audit%n  snowfence audit 3f9c2a7d51be")
public final class AuditCommand extends BaseCommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "An incident's id, or a command's.")
  @Nullable String id;

  @Override
  public Integer call() throws IOException, InterruptedException {
    String subject = id;
    if (subject != null) {
      HistoryCommandRunner.with(
              common,
              (installation, scratch, status) ->
                  IncidentTimeline.of(subject, installation, scratch))
          .tell(common.out());
      return ExitCode.OK;
    }
    AuditResult verdict =
        HistoryCommandRunner.with(
            common,
            (installation, scratch, status) -> new Audit(installation, scratch, status).run());
    verdict.tell(common.out());
    if (verdict.agrees()) {
      return ExitCode.OK;
    }
    common.suggest("replay");
    return GateExitCodes.FAILED;
  }
}
