package dev.snowfence.reporting.findings;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelPatterns;
import dev.snowfence.reporting.filter.Ownership;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.LabelledCharge;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives a finding the owner of most of the spend that it is about. Its labels alone would not do,
 * as an owner rule may look at others.
 */
final class FindingOwners {
  private FindingOwners() {}

  static List<FindingDetails> withOwners(
      List<FindingDetails> findings, DatabaseSession session, Owners owners, SpendFilter days) {
    if (owners.rules().isEmpty() || findings.stream().noneMatch(FindingOwners::needsOwner)) {
      return findings;
    }
    Set<Dimension> wanted = EnumSet.of(Dimension.OWNER);
    findings.forEach(details -> wanted.addAll(details.about().keySet()));
    List<LabelledCharge> charges =
        ChargeReader.soFar(session, wanted, days.under(new Ownership(session, owners)));
    return findings.stream()
        .map(details -> needsOwner(details) ? owned(details, charges) : details)
        .toList();
  }

  /** What concerns a whole account is no one owner's business. */
  private static boolean needsOwner(FindingDetails details) {
    return !details.about().containsKey(Dimension.OWNER)
        && details.about().keySet().stream().anyMatch(label -> label != Dimension.ACCOUNT);
  }

  private static FindingDetails owned(FindingDetails details, List<LabelledCharge> charges) {
    LabelPatterns about = new LabelPatterns(details.about());
    Map<String, Long> shares = new HashMap<>();
    for (LabelledCharge charge : charges) {
      String owner = charge.labels().get(Dimension.OWNER);
      if (owner != null && about.test(charge.labels())) {
        shares.merge(owner, charge.loaded(), Long::sum);
      }
    }
    long all = shares.values().stream().mapToLong(Long::longValue).sum();
    return shares.entrySet().stream()
        .filter(share -> share.getValue() > all / 2)
        .findAny()
        .map(share -> details.ownedBy(share.getKey()))
        .orElse(details);
  }
}
