package dev.snowfence.connectors.labels;

import org.jspecify.annotations.Nullable;

/** The orchestrator's task that sent a statement. */
record DagLabels(@Nullable String id, @Nullable String run, @Nullable String task) {
  /** What the usual dbt macro writes when Airflow did not start it. */
  private static final DagLabels PLACEHOLDERS = new DagLabels("adhoc", "manual", "local");

  static DagLabels of(ParsedLabels parsed) {
    String id = parsed.get(LabelKey.DAG);
    // A run's id is unique only within its DAG.
    DagLabels dag =
        new DagLabels(
            id, id == null ? null : parsed.get(LabelKey.DAG_RUN), parsed.get(LabelKey.TASK));
    return dag.equals(PLACEHOLDERS) ? new DagLabels(null, null, null) : dag;
  }

  @Nullable String fullTask() {
    return id == null || task == null ? id : id + '.' + task;
  }
}
