package dev.snowfence.reporting.advice;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.TableUse;
import dev.snowfence.reporting.advice.usage.TableUse.Table;
import dev.snowfence.reporting.advice.usage.TableWriters;
import dev.snowfence.reporting.advice.usage.TableWriters.Cost;
import dev.snowfence.reporting.advice.usage.TableWriters.Writer;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.filter.UtcDays;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Models and tables that are built or kept, though no query reads them. */
final class NeverReadRule {
  /** Any five weeks hold a month's end, and every monthly schedule. */
  private static final int LEAST_DAYS = 35;

  private static final long CREDIT_FLOOR = Credits.ONE;
  private static final long BYTE_FLOOR = 100_000_000_000L;
  private static final String SET_ASIDE = "_UNUSED";
  private static final String UNSEEN =
      "ACCESS_HISTORY does not show reads by a share's consumers, replication, clones, outside"
          + " engines, failed queries or short queries of hybrid tables. It may miss reads by streams,"
          + " dynamic tables, materialized views and policies. Ask the owner first.";

  private final TableUse use;
  private final UsagePeriod period;
  private final Supplier<TableWriters> writers;
  private final List<Advice> advice = new ArrayList<>();
  private final Set<String> models = new HashSet<>();

  NeverReadRule(TableUse use, UsagePeriod period, Supplier<TableWriters> writers) {
    this.use = use;
    this.period = period;
    this.writers = Suppliers.memoize(writers::get);
    if (doubt().isEmpty()) {
      judge();
    }
  }

  /** Why the history cannot show that anything is never read. */
  Optional<String> doubt() {
    if (!period.isRecent(use.lastDay())) {
      return Optional.of("ACCESS_HISTORY ends on " + UtcDays.of(use.lastDay()));
    }
    return use.days() >= LEAST_DAYS
        ? Optional.empty()
        : Optional.of(
            "it takes %d days of ACCESS_HISTORY in a row to see a month's end, and there are %d"
                .formatted(LEAST_DAYS, use.days()));
  }

  List<Advice> advice() {
    return advice;
  }

  /** Whether the advice already claims credits of this dbt workload. */
  boolean claims(String workload) {
    return models.contains(workload);
  }

  private void judge() {
    // Disabling a model disables each of its copies, so none of them may be in use.
    Set<String> inUse =
        use.tables().stream().filter(use::isRead).map(Table::shortName).collect(toSet());
    ListMultimap<List<String>, Table> byModel = LinkedListMultimap.create();
    for (Table table : use.tables()) {
      if (use.isRead(table) || use.daysOf(table) < LEAST_DAYS) {
        continue;
      }
      Set<Writer> work =
          period.isRecent(table.lastWritten()) ? writers.get().of(table.name) : Set.of();
      work.stream()
          .filter(writer -> isModelOf(table, writer) && !inUse.contains(table.shortName()))
          .findFirst()
          .ifPresentOrElse(
              writer -> byModel.put(List.of(writer.project(), writer.model()), table),
              () -> judgeTable(table, work));
    }
    byModel.asMap().forEach((model, tables) -> judgeModel(model.get(1), tables));
  }

  /** A model's hook may write to another table, such as a log. */
  private static boolean isModelOf(Table table, Writer writer) {
    return Ascii.equalsIgnoreCase(writer.model(), table.shortName());
  }

  private void judgeModel(String model, Collection<Table> tables) {
    List<Writer> work =
        tables.stream()
            .flatMap(
                table -> writers.get().of(table.name).stream().filter(one -> isModelOf(table, one)))
            .toList();
    Cost cost = writers.get().ofWorkloads(work);
    if (cost.monthly() < CREDIT_FLOOR) {
      tables.forEach(table -> judgeTable(table, Set.of()));
      return;
    }
    claim(work);
    advice.add(
        new Advice(
            AdviceKind.NEVER_READ,
            model,
            cost.warehouse(),
            "built",
            "disabled",
            cost.monthly(),
            "In %d days, nothing but its own builds and dbt's tests has read %s. %s"
                .formatted(
                    tables.stream().mapToLong(use::daysOf).min().orElseThrow(),
                    tables.stream().map(table -> table.name).collect(joining(", ")),
                    UNSEEN),
            Change.of(Change.Format.DBT_MODEL, "{{ config(enabled=false) }}")
                .explained(
                    "This stops it in every target. Its table stays, and dbt names any model that still refers to it.")));
  }

  private void judgeTable(Table table, Set<Writer> work) {
    Cost cost = work.isEmpty() ? new Cost(0, null) : writers.get().ofPatterns(work);
    if (cost.monthly() < CREDIT_FLOOR && table.bytes() < BYTE_FLOOR) {
      return;
    }
    claim(work);
    StringJoiner evidence = new StringJoiner(" ");
    evidence.add(
        "In %d days, nothing but its own writes and dbt's tests has read it."
            .formatted(use.daysOf(table)));
    if (cost.monthly() > 0) {
      evidence.add(
          "It is written by %s, at %s credits a month."
              .formatted(
                  work.stream()
                      .map(one -> one.name().isEmpty() ? "unlabelled work" : one.name())
                      .distinct()
                      .sorted()
                      .collect(joining(", ")),
                  Credits.rounded(cost.monthly())));
    }
    if (table.bytes() > 0) {
      evidence.add(
          "It holds %d GB, which Snowflake does not bill if they are on your own Iceberg volume."
              .formatted(table.bytes() >> 30));
    }
    boolean written = period.isRecent(table.lastWritten());
    advice.add(
        new Advice(
            AdviceKind.NEVER_READ,
            table.name,
            cost.warehouse(),
            written ? "written" : "kept",
            "retired",
            cost.monthly(),
            null,
            evidence.add(UNSEEN).toString(),
            setAside(table.name, written),
            table.bytes()));
  }

  private void claim(Collection<Writer> work) {
    work.stream()
        .filter(writer -> !writer.model().isEmpty())
        .forEach(writer -> models.add(writer.workload()));
  }

  /**
   * A new name shows up any reader that the views miss, and is easily undone. No row drops data.
   */
  private static Change setAside(String table, boolean written) {
    List<String> path = new ArrayList<>(Identifiers.path(table));
    String quoted = Identifiers.quote(path);
    String last = path.remove(path.size() - 1);
    String drop =
        "If nobody misses it through a month's end, drop it. Its storage is billed until then, and through Time Travel and Fail-safe.";
    if (last.endsWith(SET_ASIDE)) {
      return Change.sql("SHOW GRANTS ON TABLE %s;".formatted(quoted))
          .explained("It is set aside already. Check that no share has it. " + drop);
    }
    path.add(last + SET_ASIDE);
    return Change.sql("ALTER TABLE %s RENAME TO %s;".formatted(quoted, Identifiers.quote(path)))
        .explained((written ? "First stop what writes it. " : "") + drop);
  }
}
