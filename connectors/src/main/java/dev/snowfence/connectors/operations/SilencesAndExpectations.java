package dev.snowfence.connectors.operations;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import dev.snowfence.connectors.actuator.ExpectationLog;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.core.allowances.Expectations;
import dev.snowfence.credits.Credits;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Lesson;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Adds and ends a person's silences and expectations. Each call returns a sentence that says what
 * was done, or throws a {@link UserError}.
 */
public record SilencesAndExpectations(KafkaCluster cluster, Requester by) {
  /** A finding's id is longer, and may be in no topic yet. */
  private static final int INCIDENT_ID_LENGTH = 12;

  /** The draft has the matchers, the period and the reason. */
  public String silence(Silence.Builder draft) {
    Silence silence =
        draft.setId(by.ids().get()).setWho(by.name()).setVerified(by.verified()).build();
    String incident = silence.getIncidentId();
    if (incident != null
        && incident.length() == INCIDENT_ID_LENGTH
        && incident(incident).isEmpty()) {
      throw noIncident(incident, "silenced");
    }
    cluster.write(Topics.SILENCES, silence.getId(), silence);
    return "Silence %s mutes pages and actions %s."
        .formatted(silence.getId(), period(silence.getFrom(), silence.getUntil()));
  }

  public String endSilence(String id) {
    try (Silences silences = new Silences(cluster)) {
      return silences.end(
          id,
          cluster,
          silence -> {
            Instant now = Instant.now();
            if (Silences.hasEnded(silence, now)) {
              return "had already ended, at " + Text.time(silence.getUntil());
            }
            cluster.write(
                Topics.SILENCES,
                id,
                Silence.newBuilder(silence)
                    .setUntil(now)
                    .setEndedBy(by.name())
                    .setEndedByVerified(by.verified())
                    .build());
            return "has ended";
          });
    }
  }

  /** The draft has the account, the matchers, the period, any limit and the reason. */
  public String expectWork(Expectation.Builder draft) {
    Expectation work = write(draft.setAskedAt(Instant.now()));
    Long limit = work.getLimitNanocredits();
    return "Expectation %s covers %s %s, %s."
        .formatted(
            work.getId(),
            Text.oneLine(
                Joiner.on(" on ").skipNulls().join(work.getWorkload(), work.getWarehouse())),
            period(work.getFrom(), requireNonNull(work.getUntil())),
            limit == null
                ? "at any cost"
                : "up to " + Credits.rounded(limit) + " credits above its usual");
  }

  /**
   * Marks an incident as ordinary. A line follows for each of its active actions.
   *
   * @param leastNanocredits what the work costs above its usual in a day, if the incident shows
   *     less
   */
  public String expectIncident(String id, long leastNanocredits, String why) {
    Incident incident = incident(id).orElseThrow(() -> noIncident(id, "marked"));
    return markOrdinary(incident, leastNanocredits, why)
        + incident.getActiveActions().stream()
            .map(
                action ->
                    "\nA waiting action is turned down, but one in force stays: "
                        + Text.oneLine(action))
            .collect(joining());
  }

  String markOrdinary(Incident incident, long leastNanocredits, String why) {
    Expectation.Builder draft = Expectations.lessonOf(incident, Instant.now());
    Lesson seen = requireNonNull(draft.getLesson());
    long daily = Math.max(seen.getDailyNanocredits(), leastNanocredits);
    Expectation lesson =
        write(
            draft
                .setLesson(Lesson.newBuilder(seen).setDailyNanocredits(daily).build())
                .setWhy(why));
    return "Expectation %1$s lets %2$s spend about %3$s credits a day above its usual. To take that back: snowfence expect withdraw %1$s"
        .formatted(lesson.getId(), Text.oneLine(incident.getCulprit()), Credits.rounded(daily));
  }

  public String withdraw(String id) {
    try (ExpectationLog log = new ExpectationLog(cluster)) {
      return log.end(
          id,
          cluster,
          expectation -> {
            Instant now = Instant.now();
            if (Expectations.hasEnded(expectation, now)) {
              return "had already ended";
            }
            ExpectationLog.write(
                cluster,
                Expectation.newBuilder(expectation)
                    .setUntil(now)
                    .setWithdrawnBy(by.name())
                    .setWithdrawnByVerified(by.verified())
                    .build(),
                now);
            return "is withdrawn";
          });
    }
  }

  Optional<Incident> incident(String id) {
    Map<String, Incident> found = new HashMap<>();
    try (TopicReader<Incident> incidents = cluster.reader(Topics.INCIDENTS)) {
      incidents.readAvailable(TopicReader.latest(found, each -> each.getId().equals(id)));
    }
    return Optional.ofNullable(found.get(id));
  }

  private Expectation write(Expectation.Builder draft) {
    Expectation expectation =
        draft.setId(by.ids().get()).setWho(by.name()).setVerified(by.verified()).build();
    ExpectationLog.write(cluster, expectation, expectation.getAskedAt());
    return expectation;
  }

  private static UserError noIncident(String id, String undone) {
    return new UserError(
        "There is no incident %s, so nothing was %s. Take an id from: snowfence report incidents"
            .formatted(id, undone));
  }

  private static String period(Instant from, Instant until) {
    return "from %s until %s".formatted(Text.time(from), Text.time(until));
  }
}
