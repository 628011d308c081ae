package dev.snowfence.streams.audit;

import dev.snowfence.topics.RulesVersion;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;

/** What an audit found. */
public record AuditResult(
    long events,
    long passedOver,
    List<TopicComparison> tallies,
    List<TopicComparison> earlierCommands,
    long underEarlierRules) {
  public boolean agrees() {
    return tallies.stream().allMatch(tally -> tally.differing == 0);
  }

  Optional<String> firstDifference() {
    return tallies.stream().flatMap(tally -> tally.first.stream()).findFirst();
  }

  public void tell(PrintWriter out) {
    out.printf("%-16s %12s %12s%n", "topic", "compared", "differing");
    for (TopicComparison tally : tallies) {
      out.printf("%-16s %,12d %,12d%n", tally.topic.shortName(), tally.compared, tally.differing);
    }
    out.println();
    tellNotes(out);
    if (agrees()) {
      out.printf(
          "The audit agrees: all %,d records follow from %,d usage events, under version %d of the rules.%n",
          tallies.stream().mapToLong(tally -> tally.compared).sum(), events, RulesVersion.VERSION);
    } else {
      out.println("The audit disagrees. The first difference:");
      firstDifference().ifPresent(out::println);
    }
  }

  private void tellNotes(PrintWriter out) {
    if (underEarlierRules > 0) {
      out.printf(
          "Commands from before today's rules took over or detail expired, which stand as they were sent: %,d.%n",
          underEarlierRules);
    }
    if (passedOver > 0) {
      out.printf(
          "Unusable usage records, which count for nothing: %,d. See the dead-letters topic.%n",
          passedOver);
    }
    long moving = tallies.stream().mapToLong(tally -> tally.moving).sum();
    if (moving > 0) {
      out.printf("Records left out because the topology is still at work on them: %,d.%n", moving);
    }
    long earlier = earlierCommands.stream().mapToLong(tally -> tally.compared).sum();
    if (earlier > 0) {
      out.printf(
          "Commands from before the last replay, which no replay can change: %,d compared, %,d differing.%n",
          earlier, earlierCommands.stream().mapToLong(tally -> tally.differing).sum());
      earlierCommands.forEach(tally -> tally.first.ifPresent(out::println));
    }
  }
}
