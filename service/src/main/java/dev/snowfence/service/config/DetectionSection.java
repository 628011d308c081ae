package dev.snowfence.service.config;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.Tuning;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The {@code detection} section. */
public record DetectionSection(
    double sensitivity,
    long floorNanocredits,
    double proofMultiple,
    long creepFloorNanocredits,
    List<Tuning> tunings) {
  private static final ValueType<Double> MULTIPLE = ValueType.POSITIVE.map(BigDecimal::doubleValue);

  static DetectionSection read(YamlSetting detection) {
    return new DetectionSection(
        detection.get("sensitivity").as(MULTIPLE).orElse(1.0),
        detection.get("floor_credits").as(ValueType.NANOCREDITS).orElse(5 * Credits.ONE),
        detection.get("proof_multiple").as(MULTIPLE).orElse(2.0),
        detection
            .get("creep_floor_credits")
            .as(ValueType.NANOCREDITS)
            .orElse(FindingSettings.DEFAULT.creepFloorNanocredits()),
        detection.get("overrides").each(DetectionSection::tuning));
  }

  private static Optional<Tuning> tuning(YamlSetting override) {
    YamlSetting warehouse = override.get("warehouse");
    YamlSetting workload = override.get("workload");
    YamlSetting sensitivity = override.get("sensitivity");
    YamlSetting floor = override.get("floor_credits");
    YamlSetting proof = override.get("proof_multiple");
    if (!warehouse.isPresent() && !workload.isPresent()) {
      override.reject("applies to nothing. Give it a warehouse, a workload or both.");
    }
    if (!sensitivity.isPresent() && !floor.isPresent() && !proof.isPresent()) {
      override.reject("changes nothing. Give it sensitivity, floor_credits or proof_multiple.");
    }
    return Optional.of(
        new Tuning(
            warehouse.as(ValueType.TEXT).orElse(null),
            workload.as(ValueType.TEXT).orElse(null),
            sensitivity.as(MULTIPLE).orElse(null),
            floor.as(ValueType.NANOCREDITS).orElse(null),
            proof.as(MULTIPLE).orElse(null)));
  }
}
