package dev.snowfence.service.health;

import static java.util.stream.Collectors.joining;

import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.service.health.RoleHealth.State;
import dev.snowfence.text.Text;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The health of a process's roles, as liveness, readiness and metrics. */
public final class HealthChecks implements WebServer.Routes {
  private static final String LIVENESS = "/healthz";

  private final MeterRegistry meters;
  private final InstantSource clock;
  private final List<RoleHealth> roles = new CopyOnWriteArrayList<>();
  private volatile boolean complete;

  public HealthChecks(MeterRegistry meters, InstantSource clock) {
    this.meters = meters;
    this.clock = clock;
  }

  public RoleHealth add(String role) {
    return add(role, "");
  }

  public RoleHealth add(String role, String account) {
    RoleHealth roleHealth = new RoleHealth(role, account, clock);
    roles.add(roleHealth);
    Tags tags = Tags.of("role", role, "account", account);
    for (State state : State.values()) {
      Gauge.builder("snowfence.role.state", roleHealth, each -> each.state() == state ? 1 : 0)
          .description("1 for the state that the role is in")
          .tags(tags.and("state", Text.word(state)))
          .register(meters);
    }
    FunctionCounter.builder("snowfence.role.faults", roleHealth, RoleHealth::faults)
        .description("How often the role has begun to fail")
        .tags(tags)
        .register(meters);
    return roleHealth;
  }

  /** Every role has been added. Until then the process is not ready. */
  public void complete() {
    complete = true;
  }

  @Override
  public void addTo(JavalinDefaultRoutingApi router) {
    // A dead role ends the process, and a restart would cure no outage, so to answer is to be
    // alive.
    router.get(LIVENESS, request -> request.result("alive\n"));
    router.get("/readyz", this::readiness);
  }

  /** Readiness is not among them, since it names accounts and says why a role fails. */
  @Override
  public Set<String> openPaths() {
    return Set.of(LIVENESS);
  }

  private void readiness(Context request) {
    boolean ready =
        complete
            && roles.stream()
                .map(RoleHealth::state)
                .allMatch(state -> state == State.WORKING || state == State.STANDING_BY);
    request
        .status(ready ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
        .contentType("text/plain; charset=utf-8")
        .result(
            (ready ? "ready\n" : "not ready\n")
                + roles.stream().map(role -> role.describe() + "\n").collect(joining()));
  }
}
