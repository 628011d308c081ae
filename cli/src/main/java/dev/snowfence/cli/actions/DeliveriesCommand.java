package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "deliveries",
    description = "Show which receiver was told what, and what did not arrive.",
    footer = "%nExample:%n  snowfence deliveries --undelivered")
public final class DeliveriesCommand extends ReportingCommand {
  private static final Set<DeliveryOutcome> UNDELIVERED =
      Set.of(DeliveryOutcome.PENDING, DeliveryOutcome.REJECTED, DeliveryOutcome.EXPIRED);

  @Parameters(arity = "0..1", paramLabel = "ID", description = "Only of this incident or finding.")
  @Nullable String subject;

  @Option(names = "--undelivered", description = "Only the pending, rejected and expired ones.")
  boolean undelivered;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Delivery> deliveries;
    try (Installation installation = common.openInstallation()) {
      deliveries =
          List.copyOf(
              installation.cluster().readLatest(Topics.DELIVERIES, this::isWanted).values());
    }
    print(
        new ReportLayout<Delivery>()
            .add("at", Content.TIME, Delivery::getAt)
            .add("receiver", Content.LABEL, Delivery::getReceiver)
            .add("notice", Content.WORD, row -> Text.word(row.getNotice()))
            .add("subject_id", Content.WORD, Place.ASIDE, row -> row.getAlert().getSubjectId())
            .add("outcome", Content.WORD, row -> Text.word(row.getOutcome()))
            .add("attempts", Content.COUNT, row -> (long) row.getAttempts())
            .add("detail", Content.SENTENCE, Delivery::getDetail)
            .add("summary", Content.SENTENCE, Place.NOWHERE, row -> row.getAlert().getSummary())
            .add("id", Content.WORD, Place.NOWHERE, Delivery::getId)
            .report(deliveries)
            .whenEmpty("There are no such deliveries."));
    return ExitCode.OK;
  }

  private boolean isWanted(Delivery delivery) {
    return (subject == null || subject.equals(delivery.getAlert().getSubjectId()))
        && (!undelivered || UNDELIVERED.contains(delivery.getOutcome()));
  }
}
