package dev.snowfence.connectors.actions;

import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.topics.NamePatterns;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the actuator never touches. A * stands for any text, and case is ignored, so that a slip in
 * the configuration errs towards refusing.
 */
public record ProtectedObjects(List<String> warehouses, List<String> users, List<String> roles) {
  public static final ProtectedObjects NONE = new ProtectedObjects(List.of(), List.of(), List.of());

  public boolean coversWarehouse(@Nullable String name) {
    return covers(warehouses, name);
  }

  boolean coversAnyone() {
    return !users.isEmpty() || !roles.isEmpty();
  }

  /** Which of the two is protected, as in "the protected user ANA". */
  public Optional<String> whoOf(@Nullable String user, @Nullable String role) {
    if (covers(users, user)) {
      return Optional.of("the protected user " + user);
    }
    return covers(roles, role) ? Optional.of("the protected role " + role) : Optional.empty();
  }

  /** Refuses to stop or slow a task or dynamic table that anything protected runs. */
  public void check(ScheduledObject object) throws ActionRefusedException {
    ActionRefusedException.refuseIfPresent(
        object.warehouses().stream()
            .filter(this::coversWarehouse)
            .findFirst()
            .map(warehouse -> "the protected warehouse " + warehouse)
            .or(() -> whoOf(object.user(), object.owner()))
            .map(who -> "It would hold up %s, which is run by %s.".formatted(object.name(), who)));
  }

  private static boolean covers(List<String> patterns, @Nullable String name) {
    return name != null
        && patterns.stream()
            .anyMatch(
                written ->
                    NamePatterns.match(Identifiers.resolve(written), Identifiers.resolve(name)));
  }
}
