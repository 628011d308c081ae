package dev.snowfence.credits;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CreditsTest {
  @Test
  void whatRoundingLeavesGoesToTheLargestRemaindersAndThenTheEarliest() {
    assertThat(Credits.split(10, new long[] {1, 1, 1})).containsExactly(4, 3, 3);
    assertThat(Credits.split(10, new long[] {1, 0, 2, 4})).containsExactly(1, 0, 3, 6);
  }

  @Test
  void figuresOfEverySizeAreSplitAsExactArithmeticWould() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long total = random.nextLong() >> random.nextInt(64);
      long[] weights = random.longs(random.nextInt(2, 8), 1, 2L << random.nextInt(60)).toArray();

      assertThat(Credits.split(total, weights))
          .as("round %d of seed 1", i)
          .isEqualTo(exactly(total, weights));
    }
  }

  private static long[] exactly(long total, long[] weights) {
    BigInteger whole = BigInteger.valueOf(Arrays.stream(weights).sum());
    BigInteger[] parts =
        Arrays.stream(weights)
            .mapToObj(weight -> BigInteger.valueOf(total).multiply(BigInteger.valueOf(weight)))
            .toArray(BigInteger[]::new);
    long[] shares =
        Arrays.stream(parts)
            .mapToLong(part -> part.subtract(part.mod(whole)).divide(whole).longValueExact())
            .toArray();
    IntStream.range(0, parts.length)
        .boxed()
        .sorted(Comparator.comparing(i -> parts[i].mod(whole).negate()))
        .limit(total - Arrays.stream(shares).sum())
        .forEach(i -> shares[i]++);
    return shares;
  }

  @Test
  void sharesAddUpToTheTotalHoweverLargeTheFigures() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      long total = random.nextLong(1_000_000 * Credits.ONE);
      long[] weights = random.longs(random.nextInt(1, 20), 1, 1_000_000 * Credits.ONE).toArray();

      assertThat(Arrays.stream(Credits.split(total, weights)).sum()).isEqualTo(total);
    }
  }
}
