package dev.snowfence.sandbox.account;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The account's tasks. */
public final class Tasks {
  private final SimulatedAccount account;
  private final Map<String, SimulatedTask> byName = new TreeMap<>();

  Tasks(SimulatedAccount account) {
    this.account = account;
  }

  /**
   * Makes a started task, with its database and schema. It first runs one period from now.
   *
   * @param name three parts, apart by dots
   * @param job its role owns the task. Give it the user SYSTEM, or the one of EXECUTE AS USER
   */
  @CanIgnoreReturnValue
  public SimulatedTask create(String name, Duration period, SubmittedStatement job) {
    SimulatedTask task = add(name, job, null);
    task.schedule(period, account.timeline().now().plus(period));
    return task;
  }

  SimulatedTask add(String name, SubmittedStatement job, @Nullable SimulatedTask predecessor) {
    SimulatedTask task = new SimulatedTask(account, Securable.path(name), job, predecessor);
    byName.put(name, task);
    account.access().add(task.securable());
    task.securable().containers().forEach(account.access()::add);
    return task;
  }

  public List<SimulatedTask> all() {
    return List.copyOf(byName.values());
  }

  public SimulatedTask named(String name) {
    return Optional.ofNullable(byName.get(name))
        .orElseThrow(() -> SqlError.missing(Securable.Kind.TASK.named(name)));
  }
}
