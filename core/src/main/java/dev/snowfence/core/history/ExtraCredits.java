package dev.snowfence.core.history;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.Amount;
import dev.snowfence.events.Source;
import dev.snowfence.state.ExtraUse;
import dev.snowfence.state.SeriesHour;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's credits beyond its warehouse's compute. In detection they count toward its workload,
 * and so not toward the service that bills them.
 */
public enum ExtraCredits {
  AI(
      "AI functions",
      Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY,
      ServiceNames.AI_FUNCTIONS,
      ServiceNames.AI_SERVICES),
  ACCELERATION(
      "query acceleration", Source.QUERY_ATTRIBUTION_HISTORY, ServiceNames.QUERY_ACCELERATION),
  CLOUD_SERVICES("billed cloud services", Source.QUERY_HISTORY, ServiceNames.CLOUD_SERVICES);

  private final String words;
  private final Source source;
  private final ImmutableList<String> services;

  ExtraCredits(String words, Source source, String... services) {
    this.words = words;
    this.source = source;
    this.services = ImmutableList.copyOf(services);
  }

  public String words() {
    return words;
  }

  /** The view that gives them by query. */
  public Source source() {
    return source;
  }

  /** Those under which Snowflake may meter them, their own first. */
  public List<String> services() {
    return services;
  }

  public long in(SeriesHour hour) {
    ExtraUse use = hour.getExtra();
    if (use == null) {
      return 0;
    }
    return switch (this) {
      case AI -> use.getAi();
      case ACCELERATION -> use.getAcceleration();
      case CLOUD_SERVICES -> use.getBilledCloud();
    };
  }

  static long allIn(SeriesHour hour) {
    return AI.in(hour) + ACCELERATION.in(hour) + CLOUD_SERVICES.in(hour);
  }

  /** Those that are billed whatever else the account spends. */
  static long of(Amount amount) {
    return amount.getAiNanocredits() + amount.getAccelerationNanocredits();
  }

  static @Nullable ExtraUse usedBy(List<QueryCharge> charges) {
    long ai = 0;
    long acceleration = 0;
    long cloud = 0;
    for (QueryCharge charge : charges) {
      ai += charge.amount().getAiNanocredits();
      acceleration += charge.amount().getAccelerationNanocredits();
      cloud += charge.amount().getCloudNanocredits();
    }
    return ai + acceleration + cloud == 0 ? null : new ExtraUse(ai, acceleration, cloud, 0L);
  }
}
