package dev.snowfence.service.config;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.events.Action;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.PolicyRule;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.util.Optional;

/** The {@code policy} section. */
final class PolicySection {
  private static final ValueType<Action> ACTION =
      ValueType.oneOf(
          ImmutableMap.of(
              "cancel_queries",
              Action.CANCEL_QUERIES,
              "raise_target_lag",
              Action.RAISE_TARGET_LAG,
              "suspend_dynamic_table",
              Action.SUSPEND_DYNAMIC_TABLE,
              "suspend_task",
              Action.SUSPEND_TASK,
              "disable_acceleration",
              Action.DISABLE_ACCELERATION,
              "suspend_warehouse",
              Action.SUSPEND_WAREHOUSE,
              "hold_warehouse",
              Action.HOLD_WAREHOUSE));

  private PolicySection() {}

  static Optional<PolicyRule> rule(YamlSetting rule) {
    YamlSetting actions = rule.get("actions");
    if (!actions.isPresent()) {
      actions.reject("is missing. List the actions to try in order, or write [] for alerts alone.");
    }
    return Optional.of(
        new PolicyRule(
            rule.get("warehouse").as(ValueType.TEXT).orElse(null),
            rule.get("workload").as(ValueType.TEXT).orElse(null),
            rule.get("kinds").list(ValueType.oneOf(IncidentKind.values())),
            rule.get("least_excess_credits").as(ValueType.NANOCREDITS).orElse(0L),
            actions.list(ACTION).stream().distinct().toList()));
  }
}
