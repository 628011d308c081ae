package dev.snowfence.console.spend;

import dev.snowfence.credits.Credits;
import java.util.ArrayList;
import java.util.List;

/** Spreads metered credits over charges. */
final class Loading {
  private Loading() {}

  /**
   * Shares what {@code metered} has loaded among the charges, in proportion to their credits. If
   * they have none, it stays with {@code metered}. Equal remainders go to the earliest in the list,
   * so its order must not be that of arrival.
   */
  static List<Charge> spread(List<Charge> metered, List<Charge> charges) {
    List<Charge> loaded = new ArrayList<>(charges);
    long[] weights = new long[loaded.size()];
    long credits = 0;
    for (int i = 0; i < weights.length; i++) {
      weights[i] = loaded.get(i).credits();
      credits += weights[i];
    }
    if (credits <= 0) {
      metered.stream().filter(charge -> charge.loaded() != 0).forEach(loaded::add);
      return loaded;
    }
    long[] shares = Credits.split(metered.stream().mapToLong(Charge::loaded).sum(), weights);
    for (int i = 0; i < shares.length; i++) {
      loaded.set(i, loaded.get(i).withLoaded(shares[i]));
    }
    return loaded;
  }
}
