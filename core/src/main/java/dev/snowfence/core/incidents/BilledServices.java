package dev.snowfence.core.incidents;

import dev.snowfence.core.history.ExtraCredits;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.policy.ActionPolicy;
import dev.snowfence.core.services.ServiceObject;
import dev.snowfence.core.services.StopAdvice;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Incident;
import dev.snowfence.state.Episode;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Which services bill an incident's credits. */
record BilledServices(ScopeKey scope, Map<ExtraCredits, Long> extra) {
  /** Extra credits are worth a mention from this share of the excess. */
  private static final int TELLING_DIVISOR = 10;

  static BilledServices of(TrackedIncident subject, SpendHistoryReader spending) {
    Map<ExtraCredits, Long> extra = new EnumMap<>(ExtraCredits.class);
    for (Episode episode : subject.episodes) {
      for (ExtraCredits kind : ExtraCredits.values()) {
        long used = kind.in(spending.at(episode.getMeasured(), episode.getHour()));
        extra.merge(kind, Math.min(used, episode.getObserved()), Long::sum);
      }
    }
    return new BilledServices(spending.warehouse(), extra);
  }

  /** The one that bills most of them. */
  String main(long observed) {
    if (scope.isService()) {
      return scope.title();
    }
    return extra.entrySet().stream()
        .filter(each -> each.getValue() * 2 > observed)
        .map(each -> each.getKey().services().get(0))
        .findFirst()
        .orElse(ServiceNames.WAREHOUSES);
  }

  /** The AI credits' share of the excess is their share of all that was spent. */
  long excessAi(long observed, long excess) {
    long ai = extra.getOrDefault(ExtraCredits.AI, 0L);
    return ai == 0 ? 0 : Math.min(excess, Math.round((double) ai / observed * excess));
  }

  /** Adds what kind of credits they are, where that is not a warehouse's compute. */
  CauseText explain(CauseText cause, long excess) {
    if (scope.isService()) {
      return cause.with("service", "billed as " + scope.title());
    }
    for (Map.Entry<ExtraCredits, Long> each : extra.entrySet()) {
      if (each.getValue() * TELLING_DIVISOR > excess) {
        String words = each.getKey().words();
        cause =
            cause.with(
                words, words + " cost " + Credits.rounded(each.getValue()) + " of its credits");
      }
    }
    return cause;
  }

  /** What a person can do, if no command can stop the incident. */
  static Optional<String> advice(TrackedIncident subject, ScopeKey scope) {
    String service = subject.incident.getService();
    return (scope.isService() && !ActionPolicy.canStopService(subject.incident))
            || service.equals(ServiceNames.CLOUD_SERVICES)
        ? Optional.of(StopAdvice.of(service, ServiceObject.of(subject.culprit).orElse(null)))
        : Optional.empty();
  }

  /** Queries with no warehouse are kept under its empty name, whatever their service. */
  static ScopeKey scopeOf(Incident incident) {
    boolean ofService =
        incident.getWarehouse().isEmpty()
            && incident.getLabels().getWorkload() == null
            && !incident.getService().equals(ServiceNames.WAREHOUSES)
            && !incident.getService().equals(ServiceNames.CLOUD_SERVICES);
    return ofService
        ? ScopeKey.ofService(incident.getAccount(), incident.getService())
        : new ScopeKey(incident.getAccount(), incident.getWarehouse());
  }
}
