package dev.snowfence.reporting.advice;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.snowfence.reporting.advice.replay.WarehouseReplay;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.AccountUsageReader;
import dev.snowfence.reporting.advice.usage.RunProfile;
import dev.snowfence.reporting.advice.usage.TableUse;
import dev.snowfence.reporting.advice.usage.TableWriters;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The advice for the accounts that a filter names.
 *
 * @param unjudged why a kind could not be judged in full, so that silence is not taken for health
 */
public record Advisor(List<Item> items, Map<AdviceKind, String> unjudged) {
  private static final ImmutableSet<AdviceKind> GUARDRAILS =
      Sets.immutableEnumSet(
          AdviceKind.RESOURCE_MONITOR, AdviceKind.STATEMENT_TIMEOUT, AdviceKind.QUEUE_TIMEOUT);

  private static final ImmutableSet<AdviceKind> IDLE_TIME =
      Sets.immutableEnumSet(
          AdviceKind.KEEPS_AWAKE,
          AdviceKind.ALIGN_SCHEDULE,
          AdviceKind.MERGE_WAREHOUSES,
          AdviceKind.EARLY_SUSPEND);

  /** Advice for an account, with the reason why it is exempt, if it is. */
  public record Item(String account, Advice advice, @Nullable String exemption) {}

  public static Advisor of(
      DatabaseSession session, SpendFilter filter, List<Exemption> exemptions) {
    Advisor advisor = new Advisor(new ArrayList<>(), new EnumMap<>(AdviceKind.class));
    List<AccountUsage> accounts =
        AccountUsageReader.read(session, filter).stream()
            .filter(account -> filter.accepts(Dimension.ACCOUNT, account.name))
            .toList();
    if (accounts.isEmpty()) {
      advisor.skip(
          EnumSet.allOf(AdviceKind.class), "nothing is stored for that account and period");
    }
    for (AccountUsage account : accounts) {
      // A warehouse is picked afterwards, since a model's sizes are compared across all of them.
      for (Advice advice : advisor.judge(session, account)) {
        if (filter.accepts(Dimension.WAREHOUSE, advice.warehouse())) {
          Optional<Exemption> exemption =
              exemptions.stream().filter(one -> one.covers(advice)).findFirst();
          advisor.items.add(
              new Item(account.name, advice, exemption.map(Exemption::reason).orElse(null)));
        }
      }
    }
    return advisor;
  }

  /** The advice of these kinds that is not exempt. */
  public List<String> failures(Collection<AdviceKind> kinds) {
    return items.stream()
        .filter(item -> kinds.contains(item.advice.kind()) && item.exemption == null)
        .map(item -> "%s applies to %s.".formatted(item.advice.kind(), item.advice.subject()))
        .toList();
  }

  /** Those of these kinds that could not be judged. */
  public List<String> doubts(Collection<AdviceKind> kinds) {
    return unjudged.entrySet().stream()
        .filter(kind -> kinds.contains(kind.getKey()))
        .map(kind -> "%s cannot be judged: %s.".formatted(kind.getKey(), kind.getValue()))
        .toList();
  }

  private List<Advice> judge(DatabaseSession session, AccountUsage account) {
    Optional<UsagePeriod> period = account.period();
    TargetLags lags = new TargetLags(account, period);
    List<Advice> advice = new ArrayList<>(lags.tooShort());
    if (!lags.areComplete() || (period.isEmpty() && !account.hasSetup)) {
      skip(
          Set.of(AdviceKind.SHORT_TARGET_LAG),
          "target lags come from DYNAMIC_TABLE_REFRESH_HISTORY or from a connected account");
    }
    if (period.isEmpty()) {
      skip(
          EnumSet.complementOf(EnumSet.of(AdviceKind.SHORT_TARGET_LAG)),
          "no query of account " + account.name + " executed in that period");
      return advice;
    }
    if (account.metered().isEmpty()
        && account.warehouses.values().stream().allMatch(one -> one.settings == null)) {
      skip(IDLE_TIME, "idle time is known from the meter or a connected account");
    }
    WorkloadMoves moves = new WorkloadMoves(account);
    advice.addAll(idleTime(account, period.get(), lags, moves));
    for (WarehouseUsage warehouse : account.warehouses.values()) {
      QueueRule.judge(warehouse, account, period.get()).ifPresent(advice::add);
    }
    Optional<NeverReadRule> neverRead = neverRead(session, account.name, period.get());
    neverRead.ifPresent(rule -> advice.addAll(rule.advice()));
    account.statements.forEach(
        (workload, statements) -> {
          if (neverRead.filter(rule -> rule.claims(workload)).isEmpty()) {
            workload(statements, period.get(), moves).ifPresent(advice::add);
          }
        });
    advice.addAll(guardrails(account, period.get()));
    return advice;
  }

  private Optional<NeverReadRule> neverRead(
      DatabaseSession session, String account, UsagePeriod period) {
    Optional<NeverReadRule> rule =
        TableUse.read(session, account)
            .map(
                use ->
                    new NeverReadRule(
                        use, period, () -> new TableWriters(session, account, period)));
    rule.map(NeverReadRule::doubt)
        .orElse(Optional.of("it takes ACCESS_HISTORY, which needs Enterprise edition"))
        .ifPresent(doubt -> skip(Set.of(AdviceKind.NEVER_READ), doubt));
    return rule;
  }

  /** The simplest change comes first, and each claims only what the earlier ones leave. */
  private static List<Advice> idleTime(
      AccountUsage account, UsagePeriod period, TargetLags lags, WorkloadMoves moves) {
    List<Advice> advice = new ArrayList<>();
    Map<WarehouseReplay, EarlySuspendRule> judged = new LinkedHashMap<>();
    for (WarehouseUsage warehouse : account.warehouses.values()) {
      if (WarehouseReplay.appliesTo(warehouse)) {
        WarehouseReplay replay = new WarehouseReplay(warehouse, account, period);
        EarlySuspendRule early = new EarlySuspendRule(replay);
        AutoSuspendRule.judge(replay, early).ifPresent(advice::add);
        advice.addAll(TargetLagRule.judge(replay, lags));
        if (replay.hasEvidence()) {
          advice.addAll(new KeepAwakeRule(replay, account, moves).judge());
          advice.addAll(ScheduleRule.judge(replay));
          judged.put(replay, early);
        }
      }
    }
    advice.addAll(MergeRule.judge(List.copyOf(judged.keySet()), account));
    judged.values().forEach(early -> early.judge().ifPresent(advice::add));
    return advice;
  }

  /** One row at most, since each would change what the next one measures. */
  private static Optional<Advice> workload(
      List<RunProfile> statements, UsagePeriod period, WorkloadMoves moves) {
    List<RunProfile> builds =
        statements.get(0).workload().isModel() ? RunProfile.builds(statements) : List.of();
    return PartitionPruningRule.judge(builds, period)
        .or(() -> SizeRule.judge(builds, period, moves))
        .or(() -> SpillRule.judge(statements, period, moves));
  }

  private List<Advice> guardrails(AccountUsage account, UsagePeriod period) {
    if (!account.hasSetup) {
      skip(GUARDRAILS, "settings are read only from a connected account, with live polling on");
      return List.of();
    } else if (period.days() < GuardrailRule.LEAST_DAYS) {
      skip(GUARDRAILS, "a safe limit takes %d days of history".formatted(GuardrailRule.LEAST_DAYS));
      return List.of();
    }
    if (account.monitorSeen == null) {
      skip(Set.of(AdviceKind.RESOURCE_MONITOR), "SHOW RESOURCE MONITORS was refused");
    }
    if (account.warehouses.values().stream()
        .anyMatch(
            one ->
                one.settings != null
                    && one.settings.statementTimeoutSeconds() == null
                    && one.isInUse(period))) {
      skip(
          Set.of(AdviceKind.STATEMENT_TIMEOUT, AdviceKind.QUEUE_TIMEOUT),
          "some warehouses' parameters have not been read");
    }
    return GuardrailRule.judge(account, period);
  }

  private void skip(Set<AdviceKind> kinds, String reason) {
    kinds.forEach(kind -> unjudged.putIfAbsent(kind, reason));
  }
}
