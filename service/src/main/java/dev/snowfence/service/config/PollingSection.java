package dev.snowfence.service.config;

import dev.snowfence.connectors.poller.PollerSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.time.Duration;

/** The {@code polling} section. */
public record PollingSection(
    Duration viewInterval, int backfillDays, boolean live, boolean accessHistory) {
  static PollingSection read(YamlSetting polling) {
    return new PollingSection(
        polling
            .get("view_interval")
            .as(ValueType.duration("1m", "24h"))
            .orElse(Duration.ofHours(1)),
        polling
            .get("backfill_days")
            .as(ValueType.whole(0, PollerSettings.MOST_BACKFILL_DAYS))
            .orElse(PollerSettings.DEFAULT_BACKFILL_DAYS),
        polling.get("live").as(ValueType.FLAG).orElse(true),
        polling.get("access_history").as(ValueType.FLAG).orElse(true));
  }
}
