package dev.snowfence.service.config;

import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An account's {@code actuator} section. */
public record ActuatorSection(Optional<SnowflakeLogin> login, ArmingSettings arming) {
  static final ActuatorSection DRY_RUN =
      new ActuatorSection(Optional.empty(), ArmingSettings.DRY_RUN);

  private static final ValueType<Mode> MODE = ValueType.oneOf(Mode.values());
  private static final ValueType<Mode> ROUTINE_MODE =
      ValueType.oneOf(new Mode[] {Mode.DRY_RUN, Mode.AUTOMATIC});
  private static final ValueType<String> PROTECTED =
      ValueType.matching("one name or pattern. Write several as a list: [A, B]", "\".+\"|[^,]+");
  private static final ValueType<Duration> HOLD_TIME = ValueType.duration("1m", "7d");
  private static final ValueType<String> HOLD =
      ValueType.TEXT.where(
          "until_undone, or " + HOLD_TIME.expected(),
          text -> text.equals("until_undone") || HOLD_TIME.parse(text).isPresent());

  static ActuatorSection read(
      YamlSetting actuator,
      String url,
      Map<String, Secret> driver,
      @Nullable String pollingWarehouse) {
    YamlSetting spared = actuator.get("protected");
    ArmingSettings usual = ArmingSettings.DRY_RUN;
    ArmingSettings arming =
        new ArmingSettings(
            byWarehouse(actuator.get("warehouses"), ActuatorSection::permission),
            tasks(actuator.get("serverless_tasks")),
            suspendIdle(actuator.get("suspend_idle"), pollingWarehouse),
            new ProtectedObjects(
                spared.get("warehouses").list(PROTECTED),
                spared.get("users").list(PROTECTED),
                spared.get("roles").list(PROTECTED)),
            actuator.get("cooldown").as(ValueType.duration("0s", "1d")).orElse(usual.cooldown()),
            actuator.get("most_per_hour").as(ValueType.whole(1, 1000)).orElse(usual.mostPerHour()));
    if (!arming.isAllDryRun() && !LoginSection.isGiven(actuator)) {
      actuator.reject(
          "is armed, so it needs a Snowflake user. Set user, and private_key or token.");
    }
    return new ActuatorSection(LoginSection.read(actuator, url, driver, pollingWarehouse), arming);
  }

  private static Map<String, Mode> suspendIdle(YamlSetting warehouses, @Nullable String polling) {
    Map<String, Mode> modes =
        byWarehouse(warehouses, entry -> entry.require(ROUTINE_MODE).orElse(Mode.DRY_RUN));
    if (polling != null && modes.containsKey(Identifiers.resolve(polling))) {
      warehouses.reject(
          "lists the warehouse that polls run on, which is never suspended. Remove it.");
    }
    return modes;
  }

  private static <T> Map<String, T> byWarehouse(
      YamlSetting warehouses, Function<YamlSetting, T> read) {
    Map<String, T> values = new HashMap<>();
    warehouses
        .entries()
        .forEach(
            (written, entry) -> {
              if (!written.matches("\".+\"|[^*,]+")) {
                entry.reject("must be one warehouse's whole name, with no * or comma.");
              }
              if (values.put(Identifiers.resolve(written), read.apply(entry)) != null) {
                entry.reject("is the same warehouse as an earlier one. Keep one of the two.");
              }
            });
    return values;
  }

  private static Map<String, Mode> tasks(YamlSetting tasks) {
    Map<String, Mode> modes = new HashMap<>();
    tasks
        .entries()
        .forEach(
            (written, entry) -> {
              String name = Identifiers.write(Identifiers.path(written));
              if (!written.matches(Identifiers.FULL_NAME)) {
                entry.reject("must be one task's whole name, as DATABASE.SCHEMA.TASK.");
              }
              if (modes.put(name, entry.require(MODE).orElse(Mode.DRY_RUN)) != null) {
                entry.reject("is the same task as an earlier one. Keep one of the two.");
              }
            });
    return modes;
  }

  private static WarehousePermission permission(YamlSetting entry) {
    if (entry.isValue()) {
      return WarehousePermission.of(entry.as(MODE).orElse(Mode.DRY_RUN));
    }
    Mode mode = entry.get("mode").require(MODE).orElse(Mode.DRY_RUN);
    Optional<String> written = entry.get("hold").as(HOLD);
    return new WarehousePermission(
        mode, written.isPresent(), written.flatMap(HOLD_TIME.parser()).orElse(null));
  }
}
