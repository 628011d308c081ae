package dev.snowfence.service.config;

import dev.snowfence.connectors.labels.LabelKey;
import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import dev.snowfence.text.Text;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code labels} section. */
final class LabelsSection {
  private LabelsSection() {}

  static LabelKeys read(YamlSetting labels) {
    Map<LabelKey, List<String>> paths = new EnumMap<>(LabelKey.class);
    for (LabelKey label : LabelKey.values()) {
      labels
          .get("keys")
          .optional(Text.word(label))
          .ifPresent(keys -> paths.put(label, keys.list(ValueType.TEXT)));
    }
    return new LabelKeys(
        paths,
        ifPresent(labels.get("extra")),
        labels.get("per_run").list(ValueType.TEXT),
        ifPresent(labels.get("developer_schemas")));
  }

  private static @Nullable List<String> ifPresent(YamlSetting list) {
    return list.isPresent() ? list.list(ValueType.TEXT) : null;
  }
}
