package dev.snowfence.connectors.silence;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.snowfence.events.Labels;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.NamePatterns;
import dev.snowfence.topics.Topics;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The silences as they stood when last read. It is for one thread. */
public final class Silences implements Closeable {
  private final TopicReader<Silence> reader;
  private final Map<String, Silence> byId = new HashMap<>();
  private final SortedSet<String> unreadable = new TreeSet<>();
  private final TopicReader.Handler<Silence> handler =
      new TopicReader.Handler<>() {
        @Override
        public void accept(String key, @Nullable Silence silence) {
          unreadable.remove(key);
          if (silence == null) {
            byId.remove(key);
          } else {

            byId.put(silence.getId(), silence);
          }
        }

        @Override
        public void unreadable(String key) {
          unreadable.add(key);
        }
      };

  public Silences(TopicClients log) {
    reader = log.reader(Topics.SILENCES);
  }

  /** Learns of every silence that was added or ended before this call. Call it before acting. */
  public void catchUp() {
    reader.readToEnd(handler);
  }

  /** Learns what has come so far, without waiting. It is cheap enough for a loop. */
  public void follow() {
    reader.poll(Duration.ZERO, handler);
  }

  /** Every silence, ended ones too, oldest first. */
  public List<Silence> all() {
    return byId.values().stream()
        .sorted(comparing(Silence::getFrom).thenComparing(Silence::getId))
        .toList();
  }

  /** The ids whose latest record cannot be read. Such a silence may cover anything. */
  public List<String> unreadable() {
    return List.copyOf(unreadable);
  }

  /** The silence that mutes an incident at a time, and of several the one that lasts longest. */
  public Optional<Silence> covering(
      String account, String warehouse, Labels labels, String incidentId, Instant at) {
    List<String> culprits =
        Stream.of(
                requireNonNullElse(labels.getWorkload(), warehouse),
                labels.getWorkloadName(),
                labels.getDag(),
                labels.getTag())
            .filter(Objects::nonNull)
            .toList();
    return covering(account, warehouse, culprits, incidentId, at);
  }

  /** The same by names. What has no account, warehouse or culprit escapes a silence on one. */
  public Optional<Silence> covering(
      @Nullable String account,
      @Nullable String warehouse,
      List<String> culprits,
      String incidentId,
      Instant at) {
    return byId.values().stream()
        .filter(silence -> !at.isBefore(silence.getFrom()) && at.isBefore(silence.getUntil()))
        .filter(silence -> NamePatterns.match(silence.getAccount(), account))
        .filter(silence -> NamePatterns.match(silence.getWarehouse(), warehouse))
        .filter(silence -> isCulprit(silence.getCulprit(), culprits))
        .filter(s -> s.getIncidentId() == null || s.getIncidentId().equals(incidentId))
        .max(comparing(Silence::getUntil).thenComparing(Silence::getId));
  }

  private static boolean isCulprit(@Nullable String pattern, List<String> culprits) {
    return pattern == null || culprits.stream().anyMatch(name -> NamePatterns.match(pattern, name));
  }

  @Override
  public void close() {
    reader.close();
  }
}
