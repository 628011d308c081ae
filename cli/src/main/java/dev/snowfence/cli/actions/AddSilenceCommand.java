package dev.snowfence.cli.actions;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.topics.NamePatterns;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    sortOptions = false,
    description = {
      "Add a silence. It must have an end, a reason, and at least one thing to match.",
      "All that you give must match. Names match in any letter case, and * stands for any text."
    },
    footer =
        "%nExample:%n  snowfence silence add --culprit orders --for 2h --why 'Planned backfill'")
final class AddSilenceCommand implements Callable<Integer> {
  private static final Duration LONGEST = Duration.ofDays(90);
  private static final ValueType<Duration> LENGTH =
      ValueType.duration("1m", LONGEST.toDays() + "d");
  private static final ValueType<String> ID =
      ValueType.matching(
          "an id from `report incidents` or `report findings`", "[0-9a-f]{12}|[0-9a-f]{32}");
  private static final int INCIDENT_ID_LENGTH = 12;
  private static final ValueType<String> WORDS =
      ValueType.TEXT.where("some text, of up to 2000 characters", text -> text.length() <= 2000);

  @Option(names = "--account", paramLabel = "NAME", description = "Only in this account.")
  @Nullable String account;

  @Option(names = "--warehouse", paramLabel = "NAME", description = "Only on this warehouse.")
  @Nullable String warehouse;

  @Option(
      names = {"--culprit", "--workload"},
      paramLabel = "NAME",
      description = "Only this model, other workload, DAG or tag.")
  @Nullable String culprit;

  @Option(
      names = "--incident",
      paramLabel = "ID",
      description = "Only this incident or finding, by its id.")
  @Nullable String incident;

  @Option(names = "--for", paramLabel = "DURATION", description = "Such as 30m, 2h or 7d.")
  @Nullable String length;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "In place of --for, such as 2026-03-01T22:00Z.")
  @Nullable String until;

  @Option(names = "--from", paramLabel = "TIME", description = "Default: now.")
  @Nullable String from;

  @Option(names = "--why", required = true, paramLabel = "TEXT", description = "The reason.")
  String why = "";

  @Option(names = "--who", paramLabel = "NAME", description = "Default: your login name.")
  String who = System.getProperty("user.name", "");

  @Mixin CommonOptions common = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Silence silence = silence(Instant.now());
    try (Installation installation = common.openInstallation()) {
      checkIncident(installation);
      installation.cluster().write(Topics.SILENCES, silence.getId(), silence);
    }
    common
        .out()
        .printf(
            "Silence %s mutes pages and actions from %s until %s.%n",
            silence.getId(),
            silence.getFrom().truncatedTo(SECONDS),
            silence.getUntil().truncatedTo(SECONDS));
    return ExitCode.OK;
  }

  /** A mistyped id would mute nothing. A finding's longer id may be in no topic yet. */
  private void checkIncident(Installation installation) {
    if (incident == null || incident.length() != INCIDENT_ID_LENGTH) {
      return;
    }
    Set<String> ids = new HashSet<>();
    try (TopicReader<Incident> incidents = installation.cluster().reader(Topics.INCIDENTS)) {
      incidents.readAvailable(TopicReader.values(each -> ids.add(each.getId())));
    }
    if (!ids.contains(incident)) {
      throw new UserError(
          "There is no incident %s, so nothing was silenced. Take an id from: snowfence report incidents"
              .formatted(incident));
    }
  }

  private Silence silence(Instant now) {
    if (Stream.of(account, warehouse, culprit, incident).allMatch(Objects::isNull)) {
      throw common.misuse(
          "Say what to silence, with --account, --warehouse, --culprit or --incident. For every incident, give --warehouse '*'.");
    }
    Instant start = from == null ? now : common.read("--from", from, ValueType.TIME);
    Instant end = end(start);
    if (!end.isAfter(now) || !end.isAfter(start) || end.isAfter(start.plus(LONGEST))) {
      throw common.misuse(
          "A silence must end in the future, after its start, and within %d days of it."
              .formatted(LONGEST.toDays()));
    }
    return Silence.newBuilder()
        .setId(RecordKeys.digest(UUID.randomUUID()).substring(0, 12))
        .setAccount(account == null ? null : common.read("--account", account, accounts()))
        .setWarehouse(warehouse == null ? null : common.read("--warehouse", warehouse, WORDS))
        .setCulprit(culprit == null ? null : common.read("--culprit", culprit, WORDS))
        .setIncidentId(incident == null ? null : common.read("--incident", incident, ID))
        .setFrom(start)
        .setUntil(end)
        .setWho(common.read("--who", who, WORDS))
        .setWhy(common.read("--why", why, WORDS))
        .build();
  }

  /** A misspelt account would mute nothing, and nobody would know until the action came. */
  private ValueType<String> accounts() {
    List<String> names =
        common.configuration().accounts().stream().map(AccountSection::name).toList();
    return ValueType.TEXT.where(
        "one of " + String.join(", ", names),
        pattern -> names.stream().anyMatch(name -> NamePatterns.match(pattern, name)));
  }

  private Instant end(Instant start) {
    if (length != null && until == null) {
      return start.plus(common.read("--for", length, LENGTH));
    }
    if (length == null && until != null) {
      return common.read("--until", until, ValueType.TIME);
    }
    throw common.misuse("A silence must end. Give either --for or --until.");
  }
}
