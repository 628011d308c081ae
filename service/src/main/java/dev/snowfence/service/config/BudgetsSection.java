package dev.snowfence.service.config;

import dev.snowfence.core.budgets.Budget;
import dev.snowfence.core.contracts.ContractTerms;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The limits on spend: the sections {@code budgets} and {@code contract}. */
final class BudgetsSection {
  private BudgetsSection() {}

  static Optional<ContractTerms> contract(YamlSetting contract) {
    Optional<BigDecimal> amount = contract.get("amount").require(ValueType.POSITIVE);
    Optional<LocalDate> start = contract.get("start").require(ValueType.DAY);
    Optional<LocalDate> end = contract.get("end").require(ValueType.DAY);
    if (start.isPresent() && end.isPresent() && end.get().isBefore(start.get())) {
      contract.get("end").reject("is before the start. Set it to the last day of the term.");
    }
    return amount.flatMap(
        bought -> start.flatMap(first -> end.map(last -> new ContractTerms(bought, first, last))));
  }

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
