package dev.snowfence.streams.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.snowfence.credits.Amounts;
import dev.snowfence.events.Amount;
import dev.snowfence.events.DagRunCost;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.ModelDay;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.TagHour;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.streams.Pipeline;
import dev.snowfence.streams.ledger.RandomRows.Truth;
import dev.snowfence.topics.Keys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;

/** The figures that rows must come to, worked out with none of the ledger's code. */
public final class BatchSum {
  private BatchSum() {}

  public static void check(Pipeline pipeline, RandomRows rows) {
    for (Truth query : rows.queries) {
      String key = Keys.of(Pipeline.ACCOUNT, query.warehouse(), query.row().getQueryId());
      Amount amount = pipeline.latest(Topics.QUERY_COSTS).get(key).getAmount();
      // Each hour of an estimate is rounded to a nanocredit.
      long rounding = query.attributed() == null ? 3 : 0;
      assertThat(amount.getNanocredits())
          .as(key)
          .isCloseTo(plainCost(query, rows.queries), within(rounding));
    }
    Amount total = sum(pipeline, Topics.QUERY_COSTS, QueryCost::getAmount);
    assertThat(total.getQueries()).isEqualTo(rows.queries.size());
    assertThat(
            List.of(
                sum(pipeline, Topics.COSTS, HourlyCost::getAmount),
                sum(pipeline, Topics.WAREHOUSE_HOURS, WarehouseHour::getAmount),
                sum(pipeline, Topics.DAG_RUNS, DagRunCost::getAmount),
                sum(pipeline, Topics.MODEL_DAYS, ModelDay::getAmount)))
        .containsOnly(total);
    assertThat(sum(pipeline, Topics.TAG_HOURS, TagHour::getAmount))
        .isEqualTo(
            sum(
                pipeline,
                Topics.COSTS,
                cost -> cost.getLabels().getTag() == null ? Amounts.ZERO : cost.getAmount()));
    assertThat(
            pipeline.latest(Topics.WAREHOUSE_HOURS).values().stream()
                .filter(hour -> hour.getMeteredNanocredits() != null)
                .mapToLong(WarehouseHour::getMeteredNanocredits)
                .sum())
        .isEqualTo(rows.metered);
  }

  /** Second by second, with no cleverness. */
  private static long plainCost(Truth query, List<Truth> all) {
    if (query.attributed() != null) {
      return query.attributed();
    }
    QueryRow row = query.row();
    List<QueryRow> cluster =
        all.stream()
            .filter(each -> each.hasRow() && each.warehouse().equals(query.warehouse()))
            .map(Truth::row)
            .filter(
                each -> each.getCluster() == row.getCluster() && each.getNanocreditsPerHour() > 0)
            .toList();
    long[] secondsAmong = new long[cluster.size() + 1];
    for (long t = row.getStartedAt().getEpochSecond(); t < row.getEndedAt().getEpochSecond(); t++) {
      int among = 0;
      for (QueryRow each : cluster) {
        among +=
            each.getStartedAt().getEpochSecond() <= t && t < each.getEndedAt().getEpochSecond()
                ? 1
                : 0;
      }
      secondsAmong[among]++;
    }
    BigDecimal cost = BigDecimal.ZERO;
    for (int among = 1; among < secondsAmong.length; among++) {
      cost =
          cost.add(
              BigDecimal.valueOf(row.getNanocreditsPerHour() * secondsAmong[among])
                  .divide(BigDecimal.valueOf(3600L * among), MathContext.DECIMAL128));
    }
    return cost.add(new BigDecimal("0.5")).longValue();
  }

  private static <V extends SpecificRecord> Amount sum(
      Pipeline pipeline, Topic<V> topic, Function<V, Amount> amount) {
    return pipeline.latest(topic).values().stream().map(amount).reduce(Amounts.ZERO, Amounts::plus);
  }
}
