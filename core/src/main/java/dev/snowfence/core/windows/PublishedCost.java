package dev.snowfence.core.windows;

import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.snowfence.columns.LabelDictionary;
import dev.snowfence.columns.PackedReader;
import dev.snowfence.columns.PackedWriter;
import dev.snowfence.events.Amount;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.IdleStretch;
import dev.snowfence.events.Labels;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is kept of a label set's hourly cost: enough to take it back, and to tell if it has changed.
 *
 * @param details a fingerprint of its idle time and runs
 */
record PublishedCost(Labels labels, Amount amount, long details) {
  static PublishedCost of(HourlyCost cost) {
    Hasher details = Hashing.murmur3_128().newHasher().putLong(cost.getSingleQueryRuns());
    details.putInt(cost.getIdleStretches().size());
    for (IdleStretch stretch : cost.getIdleStretches()) {
      details.putInt(stretch.getStartMs()).putInt(stretch.getMillis());
    }
    for (var run : cost.getRuns()) {
      String invocation = run.getInvocation();
      details
          .putInt(invocation == null ? -1 : invocation.length())
          .putUnencodedChars(Strings.nullToEmpty(invocation));
      details
          .putLong(run.getStartMs())
          .putLong(run.getMillis())
          .putLong(run.getNanocredits())
          .putInt(run.getHoursBefore());
    }
    return new PublishedCost(cost.getLabels(), cost.getAmount(), details.hash().asLong());
  }

  static ByteBuffer pack(List<PublishedCost> costs) {
    LabelDictionary.Writer dictionary = new LabelDictionary.Writer();
    PackedWriter amounts = new PackedWriter();
    PackedWriter details = new PackedWriter();
    for (PublishedCost cost : costs) {
      dictionary.putLabels(amounts, cost.labels);
      PeriodAmounts.write(cost.amount, amounts);
      details.putLong(cost.details);
    }
    PackedWriter block = new PackedWriter();
    dictionary.writeTo(block);
    block.putColumn(amounts);
    block.putColumn(details);
    return block.toBytes();
  }

  static Map<Labels, PublishedCost> unpack(ByteBuffer bytes) {
    PackedReader block = new PackedReader(bytes);
    LabelDictionary.Reader dictionary = new LabelDictionary.Reader(block);
    PackedReader amounts = block.getColumn();
    PackedReader details = block.getColumn();
    Map<Labels, PublishedCost> costs = new LinkedHashMap<>();
    while (amounts.hasMore()) {
      Labels labels = dictionary.getLabels(amounts);
      costs.put(labels, new PublishedCost(labels, PeriodAmounts.read(amounts), details.getLong()));
    }
    return costs;
  }
}
