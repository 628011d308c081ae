package dev.snowfence.cli.tail;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tail",
    description = "Print a topic's committed records as lines of JSON.",
    footer = "%nExample:%n  snowfence tail alerts --from 2h --follow | jq -r .value.summary")
public final class TailCommand extends BaseCommand {
  private static final String TIMES =
      "a time such as 2026-03-01T22:00Z, a UTC day such as 2026-03-01, or how long ago, such as 15m, 2h or 7d";

  @Parameters(paramLabel = "TOPIC", description = "Such as alerts or costs.")
  String name = "";

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Only records ingested since " + TIMES + ". Default: all.")
  @Nullable String from;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing new records, until stopped.")
  boolean follow;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Topic<?> topic = topic(common.configuration().kafka().prefix());
    Instant start = from == null ? Instant.EPOCH : Comparators.max(time(from), Instant.EPOCH);
    Signals.interruptThisThread();
    try (Installation installation = common.openInstallation();
        TopicScanner scanner = new TopicScanner(installation.cluster())) {
      new Tail(scanner, topic, start, common.out()).print(follow);
    } catch (InterruptedException | RuntimeException e) {
      if (!follow || !Signals.caused(e)) {
        throw e;
      }
    }
    return ExitCode.OK;
  }

  private Topic<?> topic(String prefix) {
    for (Topic<?> topic : Topics.ALL) {
      if (name.equals(topic.shortName()) || name.equals(topic.name(prefix))) {
        return topic;
      }
    }
    String names = Topics.ALL.stream().map(Topic::shortName).sorted().collect(joining(", "));
    throw common.misuse("TOPIC must be one of " + names + ".");
  }

  private Instant time(String text) {
    ValueType<Instant> day =
        ValueType.DAY.map(date -> date.atStartOfDay().toInstant(ZoneOffset.UTC));
    ValueType<Instant> ago = ValueType.duration("0s", "36500d").map(Instant.now()::minus);
    return ValueType.TIME
        .parse(text)
        .or(() -> day.parse(text))
        .or(() -> ago.parse(text))
        .orElseThrow(() -> common.misuse("--from must be " + TIMES + "."));
  }
}
