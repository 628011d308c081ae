package dev.snowfence.reporting.filter;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.Labels;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.tables.MetadataTables;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The owner rules, applied to the stored label sets. */
public final class Ownership {
  private static final String DAG_RUN = Dimension.DAG_RUN.column();

  private static final String IN_DAG_RUNS =
      """
      (SELECT label_set, dag_run_id FROM hourly_costs
        UNION SELECT label_set, dag_run_id FROM incidents) AS used
      JOIN label_sets ON id = label_set LEFT JOIN dag_runs USING (dag_run_id)""";

  private final DatabaseSession session;
  private final Owners owners;
  private final List<String> columns;
  private final boolean looksAtDagRun;

  /** Label sets are many, but differ in few of the labels that the rules look at. */
  private final Map<List<?>, String> known = new HashMap<>();

  public Ownership(DatabaseSession session, Owners configured) {
    this.session = session;
    owners =
        (configured.tagsUsed().isEmpty()
                ? configured
                : configured.with(MetadataTables.tags(session)))
            .with(MetadataTables.dbtProjects(session));
    looksAtDagRun = owners.labelsUsed().contains(DAG_RUN);
    columns =
        owners.labelsUsed().stream()
            .filter(label -> !label.equals(DAG_RUN))
            .map(Ownership::column)
            .distinct()
            .toList();
  }

  /** The column of label_sets that holds a label. */
  public static String column(String label) {
    if (!Owners.LABELS.contains(label)) {
      return "extra";
    }
    return Dimension.find(label).map(Dimension::column).orElse(label);
  }

  /** The columns of label_sets that decide the owner. */
  public List<String> columns() {
    return columns;
  }

  /** With the stored tags and manifests. */
  public Owners owners() {
    return owners;
  }

  public boolean looksAtDagRun() {
    return looksAtDagRun;
  }

  /** The owner of a label set with these values in {@link #columns}. */
  public String of(List<@Nullable String> cells, @Nullable String dagRun) {
    return known.computeIfAbsent(
        Arrays.asList(cells, dagRun),
        unused -> owners.of(label -> label.equals(DAG_RUN) ? dagRun : value(label, cells)));
  }

  /** The owner of credits that no query can be charged with. */
  public String of(String account, SpendScope scope) {
    return owners.of(account, scope, Labels.newBuilder().build());
  }

  private @Nullable String value(String label, List<@Nullable String> cells) {
    return valueIn(cells.get(columns.indexOf(column(label))), label);
  }

  /** A label's value, given what its {@link #column} holds. */
  public static @Nullable String valueIn(@Nullable String cell, String label) {
    return cell == null || Owners.LABELS.contains(label)
        ? cell
        : LabelsColumn.parse(cell).get(Owners.keyOfExtra(label));
  }

  /** The name of every label that a rule could use, with the extra ones that some query has. */
  public static Set<String> labelsIn(DatabaseSession session) {
    Set<String> labels = new HashSet<>(Owners.LABELS);
    session.scan(
        Sql.of("SELECT DISTINCT extra FROM label_sets WHERE extra IS NOT NULL"),
        row ->
            LabelsColumn.parse(row.textOrEmpty(1))
                .keySet()
                .forEach(key -> labels.add(Owners.nameOfExtra(key))));
    return labels;
  }

  /** A condition on a table with the ids of labels, written out as they may be too many to bind. */
  Sql isAnyOf(Set<String> wanted) {
    StringJoiner ids =
        new StringJoiner(
                "),(",
                (looksAtDagRun ? "(label_set, dag_run_id)" : "label_set") + " IN (VALUES (",
                "))")
            .setEmptyValue("1 = 0");
    int count = columns.size();
    session.scan(
        Sql.of("SELECT " + columns.stream().map(name -> name + ", ").collect(joining()))
            .then(
                looksAtDagRun
                    ? "id, dag_run_id, dag_run FROM " + IN_DAG_RUNS
                    : "id FROM label_sets"),
        row -> {
          if (wanted.contains(of(row.texts(count), looksAtDagRun ? row.text(count + 3) : null))) {
            ids.add(row.number(count + 1) + (looksAtDagRun ? "," + row.number(count + 2) : ""));
          }
        });
    return Sql.of(ids.toString());
  }

  /** Apart, so that the parser is loaded only when such labels are read. */
  public static final class LabelsColumn {
    private static final ObjectReader READER = new ObjectMapper().readerForMapOf(String.class);

    private LabelsColumn() {}

    /** Of a column that holds labels by their names. */
    public static Map<String, String> parse(String json) {
      try {
        return READER.readValue(json);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
