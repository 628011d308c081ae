package dev.snowfence.streams.audit;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import dev.snowfence.events.Replay;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Compares commands, of which every record counts, so that one sent twice is a difference. No
 * replay can unsay a command, so those from before the last one are tallied apart. Those from
 * before today's rules took over are only counted.
 */
final class CommandCheck {
  private static final class CommandSets {
    final ListMultimap<String, byte[]> published =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    final ListMultimap<String, byte[]> derived =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
  }

  final Topic<?> topic;
  private final ToLongFunction<Replay> end;
  private final Replay rulesTookOver;
  private final Replay lastReplay;
  private final CommandSets earlier = new CommandSets();
  private final CommandSets current = new CommandSets();
  private final Set<String> notYetDue = new HashSet<>();

  private long underEarlierRules;

  /** One for each topic of commands. */
  static List<CommandCheck> all(Replay rulesTookOver, Replay lastReplay) {
    return List.of(
        new CommandCheck(Topics.COMMANDS, Replay::getCommandsEnd, rulesTookOver, lastReplay),
        new CommandCheck(
            Topics.SUSPEND_COMMANDS, Replay::getSuspendCommandsEnd, rulesTookOver, lastReplay));
  }

  private CommandCheck(
      Topic<?> topic, ToLongFunction<Replay> end, Replay rulesTookOver, Replay lastReplay) {
    this.topic = topic;
    this.end = end;
    this.rulesTookOver = rulesTookOver;
    this.lastReplay = lastReplay;
  }

  void published(long offset, String id, byte[] command) {
    if (offset < end.applyAsLong(rulesTookOver)) {
      underEarlierRules++;
    } else {
      (offset < end.applyAsLong(lastReplay) ? earlier : current).published.put(id, command);
    }
  }

  /**
   * Follows from the poll that ends at this offset of partition 0. Unless it is due, it may or may
   * not have been published yet.
   */
  void derived(long offset, boolean due, String id, byte[] command) {
    if (precedes(rulesTookOver, offset)) {
      return;
    }
    (precedes(lastReplay, offset) ? earlier : current).derived.put(id, command);
    if (!due) {
      notYetDue.add(id);
    }
  }

  private static boolean precedes(Replay replay, long offset) {
    return !replay.getTold().isEmpty() && offset < replay.getTold().get(0);
  }

  long underEarlierRules() {
    return underEarlierRules;
  }

  TopicComparison sinceLastReplay() {
    return tally(current);
  }

  TopicComparison beforeLastReplay() {
    return tally(earlier);
  }

  private TopicComparison tally(CommandSets era) {
    TopicComparison tally = new TopicComparison(topic);
    for (String id : Sets.union(era.derived.keySet(), era.published.keySet())) {
      List<byte[]> published = era.published.get(id);
      List<byte[]> derived = era.derived.get(id);
      if (published.isEmpty() && notYetDue.contains(id)) {
        tally.moving++;
        continue;
      }
      for (int i = 0; i < Math.max(published.size(), derived.size()); i++) {
        tally.compare(id, Iterables.get(published, i, null), Iterables.get(derived, i, null));
      }
    }
    return tally;
  }
}
