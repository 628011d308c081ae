package dev.snowfence.service.config;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.owners.TagLabel;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The {@code owners} section. */
final class OwnersSection {
  private OwnersSection() {}

  static Owners read(YamlSetting owners, LabelKeys keys) {
    Set<String> labels =
        ImmutableSet.copyOf(Iterables.concat(Owners.LABELS, Owners.DBT_LABELS, keys.extra()));
    return new Owners(
        owners.each(rule -> rule(rule, labels).map(read -> preferring(keys.extra(), read))));
  }

  /** An extra label that is called service, object or database wins over that dimension. */
  private static Owners.Rule preferring(Collection<String> extra, Owners.Rule rule) {
    UnaryOperator<String> name = label -> extra.contains(label) ? Owners.nameOfExtra(label) : label;
    Map<String, List<String>> where = new LinkedHashMap<>();
    rule.where().forEach((label, patterns) -> where.put(name.apply(label), patterns));
    return new Owners.Rule(
        where, rule.fromLabel() ? name.apply(rule.owner()) : rule.owner(), rule.fromLabel());
  }

  private static Optional<Owners.Rule> rule(YamlSetting rule, Set<String> labels) {
    YamlSetting conditions = rule.get("where");
    Set<String> keys = new LinkedHashSet<>(labels);
    keys.addAll(conditions.writtenKeys().stream().filter(OwnersSection::isTag).toList());
    Map<String, List<String>> where = conditions.lists(keys, ValueType.ANY_TEXT);
    // Read as no condition at all, a label left blank would give this owner everything.
    if (rule.get("where").isPresent() && where.isEmpty()) {
      rule.get("where").reject("has no pattern. Give one, as in model: fin_*, or remove it.");
    }
    YamlSetting owner = rule.get("owner");
    YamlSetting label = rule.get("from_label");
    if (owner.isPresent() == label.isPresent()) {
      rule.reject("needs one owner. Set either owner or from_label.");
    }
    Set<String> single = Sets.difference(labels, Set.of(Owners.DBT_TAG));
    Optional<String> named =
        label.isPresent()
            ? label.as(
                ValueType.TEXT.where(
                    "warehouse_tag.NAME, user_tag.NAME, database_tag.NAME or one of "
                        + String.join(", ", single),
                    name -> single.contains(name) || isTag(name)))
            : owner.as(ValueType.TEXT);
    return named.map(given -> new Owners.Rule(where, given, label.isPresent()));
  }

  private static boolean isTag(String label) {
    return TagLabel.parse(label).isPresent();
  }
}
