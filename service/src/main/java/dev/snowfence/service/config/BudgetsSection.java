package dev.snowfence.service.config;

import dev.snowfence.core.budgets.Budget;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code budgets} section. */
final class BudgetsSection {
  private BudgetsSection() {}

  static Optional<Budget> budget(YamlSetting budget) {
    List<String> where = new ArrayList<>();
    for (Dimension dimension : Dimension.LABELS) {
      for (String value : budget.get("where").get(dimension.word()).list(ValueType.ANY_TEXT)) {
        where.add(dimension.word() + "=" + value);
      }
    }
    Optional<Budget.Period> period =
        budget.get("period").require(ValueType.oneOf(Budget.Period.values()));
    YamlSetting credits = budget.get("credits");
    YamlSetting cost = budget.get("cost");
    if (credits.isPresent() == cost.isPresent()) {
      budget.reject("needs one limit. Set either credits or cost.");
    }
    Optional<BigDecimal> limit = (cost.isPresent() ? cost : credits).as(ValueType.POSITIVE);
    Budget.Unit unit = cost.isPresent() ? Budget.Unit.MONEY : Budget.Unit.CREDITS;
    List<Integer> given = budget.get("thresholds").list(ValueType.whole(1, 1000));
    List<Integer> thresholds = given.isEmpty() ? Budget.DEFAULT_THRESHOLDS : given;
    return period.flatMap(
        each -> limit.map(most -> new Budget(where, each, most, unit, thresholds)));
  }
}
