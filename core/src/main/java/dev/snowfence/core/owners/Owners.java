package dev.snowfence.core.owners;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.snowfence.core.dbt.DbtProjects;
import dev.snowfence.events.Labels;
import dev.snowfence.topics.NamePatterns;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who answers for some spend. The first rule that applies decides, or else dbt's manifest. */
public record Owners(List<Rule> rules, ObjectTags tags, DbtProjects dbt) {
  public static final Owners NONE = new Owners(List.of());
  public static final String UNOWNED = "unowned";

  private static final String WORKLOAD = "workload";
  private static final String DBT_OWNER = "dbt.owner";
  private static final String DBT_GROUP = "dbt.group";

  /** A node may have many, so a rule can match it but take no owner from it. */
  public static final String DBT_TAG = "dbt.tag";

  /** The labels that come from a manifest. */
  public static final ImmutableSet<String> DBT_LABELS =
      ImmutableSet.of(DBT_OWNER, DBT_GROUP, DBT_TAG);

  /** A pattern for the workload matches this, its readable name, too. */
  public static final String WORKLOAD_NAME = "workload_name";

  private static final ImmutableMap<String, Function<Labels, @Nullable String>> OF_QUERIES =
      ImmutableMap.<String, Function<Labels, @Nullable String>>builder()
          .put(WORKLOAD, Labels::getWorkload)
          .put(WORKLOAD_NAME, Labels::getWorkloadName)
          .put("app", Labels::getApp)
          .put("project", Labels::getProject)
          .put("model", Labels::getModel)
          .put("node_type", Labels::getNodeType)
          .put("target", Labels::getTarget)
          .put("dag", Labels::getDag)
          .put("dag_run", Labels::getDagRun)
          .put("task", Labels::getTask)
          .put("dynamic_table", Labels::getDynamicTable)
          .put("dashboard", Labels::getDashboard)
          .put("tag", Labels::getTag)
          .put("user", Labels::getUser)
          .put("role", Labels::getRole)
          .buildOrThrow();

  /** An extra label may have one of these names too. */
  public static final ImmutableSet<String> OF_SERVICES =
      ImmutableSet.of("service", "object", "database");

  private static final String EXTRA = "extra.";

  /** Any other name in a rule is that of an extra label. */
  public static final ImmutableSet<String> LABELS =
      ImmutableSet.<String>builder()
          .add("account", "warehouse")
          .addAll(OF_SERVICES)
          .addAll(OF_QUERIES.keySet())
          .build();

  /** The name that tells an extra label from a dimension. */
  public static String nameOfExtra(String key) {
    return OF_SERVICES.contains(key) ? EXTRA + key : key;
  }

  /** The inverse of {@link #nameOfExtra}. */
  public static String keyOfExtra(String name) {
    return OF_SERVICES.stream().filter(key -> name.equals(EXTRA + key)).findAny().orElse(name);
  }

  /** Gives a label's value by its name. */
  public interface Lookup {
    @Nullable String get(String label);

    /** For a label that may have several values. A missing one has one empty value. */
    default List<String> all(String label) {
      return List.of(nullToEmpty(get(label)));
    }
  }

  /**
   * Applies where the labels {@link #match}.
   *
   * @param owner the owner's name or, with {@code fromLabel}, the label whose value is the owner
   */
  public record Rule(Map<String, List<String>> where, String owner, boolean fromLabel) {
    private @Nullable String ownerOf(Lookup labels) {
      if (!match(where, labels)) {
        return null;
      }
      return fromLabel ? labels.get(owner) : owner;
    }
  }

  /**
   * Whether every label matches one of its patterns, for owner rules and budgets alike. An empty
   * pattern matches a missing label.
   */
  public static boolean match(Map<String, ? extends Collection<String>> where, Lookup labels) {
    for (var condition : where.entrySet()) {
      String label = condition.getKey();
      if (labels.all(label).stream().noneMatch(value -> matches(condition.getValue(), value))
          && !(label.equals(WORKLOAD)
              && matches(condition.getValue(), labels.get(WORKLOAD_NAME)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean matches(Collection<String> patterns, @Nullable String value) {
    return isNullOrEmpty(value)
        ? patterns.contains("")
        : patterns.stream().anyMatch(pattern -> NamePatterns.match(pattern, value));
  }

  public Owners(List<Rule> rules) {
    this(rules, new ObjectTags(), new DbtProjects());
  }

  public Owners with(ObjectTags known) {
    return new Owners(rules, known, dbt);
  }

  public Owners with(DbtProjects known) {
    return new Owners(rules, tags, known);
  }

  /** Whether nothing says who owns what. */
  public boolean isEmpty() {
    return rules.isEmpty() && dbt.isEmpty();
  }

  public String of(String account, SpendScope scope, Labels labels) {
    Map<String, @Nullable String> values = new HashMap<>();
    labels.getExtra().forEach((key, value) -> values.put(nameOfExtra(key), value));
    values.put("account", account);
    values.put("warehouse", scope.warehouse());
    values.put("service", scope.service());
    values.put("object", scope.object());
    values.put("database", scope.database());
    OF_QUERIES.forEach((label, value) -> values.put(label, value.apply(labels)));
    return of(values::get);
  }

  public String of(Lookup labels) {
    DbtProjects.Match node =
        dbt.isEmpty()
            ? new DbtProjects.Match(List.of())
            : dbt.find(
                labels.get("account"),
                labels.get("project"),
                labels.get("model"),
                labels.get(WORKLOAD));
    Lookup withMetadata = new WithMetadata(labels, tags, node);
    for (Rule rule : rules) {
      String owner = rule.ownerOf(withMetadata);
      if (!isNullOrEmpty(owner)) {
        return owner;
      }
    }
    return requireNonNullElse(node.owner(), UNOWNED);
  }

  /** Adds the labels that come from Snowflake's tags and dbt's manifest. */
  private record WithMetadata(Lookup labels, ObjectTags tags, DbtProjects.Match node)
      implements Lookup {
    @Override
    public @Nullable String get(String label) {
      return switch (label) {
        case DBT_OWNER -> node.owner();
        case DBT_GROUP -> node.group();
        case DBT_TAG -> null;
        default -> {
          TagLabel tag = TagLabel.parse(label).orElse(null);
          yield tag == null
              ? labels.get(label)
              : tags.value(labels.get("account"), tag, labels.get(tag.on()));
        }
      };
    }

    @Override
    public List<String> all(String label) {
      return label.equals(DBT_TAG) && !node.tags().isEmpty()
          ? node.tags()
          : Lookup.super.all(label);
    }
  }

  /** All that {@link #of} can ask for. */
  public Set<String> labelsUsed() {
    Set<String> used = new TreeSet<>();
    for (String label : labelsNamed()) {
      used.addAll(
          TagLabel.parse(label).map(tag -> List.of("account", tag.on())).orElse(List.of(label)));
    }
    used.removeAll(DBT_LABELS);
    if (!dbt.isEmpty()) {
      used.addAll(List.of("account", "project", "model", WORKLOAD));
    }
    if (used.contains(WORKLOAD)) {
      used.add(WORKLOAD_NAME);
    }
    return used;
  }

  public List<TagLabel> tagsUsed() {
    return labelsNamed().stream().flatMap(label -> TagLabel.parse(label).stream()).toList();
  }

  private Set<String> labelsNamed() {
    Set<String> named = new TreeSet<>();
    for (Rule rule : rules) {
      named.addAll(rule.where.keySet());
      if (rule.fromLabel) {
        named.add(rule.owner);
      }
    }
    return named;
  }
}
