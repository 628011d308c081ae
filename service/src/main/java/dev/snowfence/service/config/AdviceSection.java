package dev.snowfence.service.config;

import dev.snowfence.reporting.advice.AdviceKind;
import dev.snowfence.reporting.advice.Exemption;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.util.Optional;

/** The {@code advice} section. */
final class AdviceSection {
  private AdviceSection() {}

  static Optional<Exemption> exemption(YamlSetting exempt) {
    Optional<AdviceKind> kind = exempt.get("kind").require(ValueType.oneOf(AdviceKind.values()));
    Optional<String> subject = exempt.get("subject").require(ValueType.TEXT);
    Optional<String> reason = exempt.get("reason").require(ValueType.TEXT);
    return kind.isPresent() && subject.isPresent() && reason.isPresent()
        ? Optional.of(new Exemption(kind.get(), subject.get(), reason.get()))
        : Optional.empty();
  }
}
