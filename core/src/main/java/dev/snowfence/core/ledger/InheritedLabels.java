package dev.snowfence.core.ledger;

import dev.snowfence.core.runs.TaskLabels;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.WorkloadKind;
import org.jspecify.annotations.Nullable;

/** Labels that a query takes from other rows than its own. */
final class InheritedLabels {
  private InheritedLabels() {}

  /** An export of query history may leave out the tag or the user, which attribution has too. */
  static QueryRow completed(QueryRow row, AttributionRow attribution) {
    return saysMore(attribution.getLabels(), row.getLabels())
        ? relabelled(row, attribution.getLabels(), attribution.getNotes())
        : row;
  }

  /**
   * A child shares its session's tag with the root, so only a different tag is a label of its own.
   */
  static QueryRow inherited(QueryRow child, ProcedureCall root) {
    String tag = child.getLabels().getTag();
    boolean unlabelled =
        child.getLabels().getWorkloadKind().compareTo(WorkloadKind.TAG) > 0
            || (tag != null && tag.equals(root.getLabels().getTag()));
    return unlabelled && saysMore(root.getLabels(), child.getLabels())
        ? relabelled(child, root.getLabels(), root.getNotes())
        : child;
  }

  /** A model or a DAG's task says more than the Snowflake task that happens to start it. */
  static QueryRow ofTask(QueryRow row, TaskRunRow run) {
    return row.getLabels().getWorkloadKind().compareTo(WorkloadKind.TAG) < 0
        ? row
        : relabelled(
            row,
            TaskLabels.of(run.getTask(), row.getLabels()),
            RunNotes.newBuilder(row.getNotes()).setInvocation(TaskLabels.invocation(row)).build());
  }

  static QueryRow refreshing(QueryRow row, RefreshRow refresh) {
    if (row.getLabels().getWorkloadKind().compareTo(WorkloadKind.DYNAMIC_TABLE) <= 0) {
      return row;
    }
    Labels labels =
        Labels.newBuilder(row.getLabels())
            .setWorkloadKind(WorkloadKind.DYNAMIC_TABLE)
            .setWorkload("dynamic_table:" + refresh.getDynamicTable())
            .setWorkloadName(refresh.getDynamicTable())
            .setDynamicTable(refresh.getDynamicTable())
            .build();
    return relabelled(row, labels, row.getNotes());
  }

  private static boolean saysMore(Labels these, Labels those) {
    return these.getWorkloadKind().compareTo(those.getWorkloadKind()) < 0;
  }

  /** Who ran a query is a fact, not a label, so it stays. */
  private static QueryRow relabelled(QueryRow row, Labels labels, RunNotes notes) {
    Labels own = row.getLabels();
    return QueryRow.newBuilder(row)
        .setLabels(
            Labels.newBuilder(labels)
                .setUser(either(own.getUser(), labels.getUser()))
                .setRole(either(own.getRole(), labels.getRole()))
                .build())
        .setNotes(notes)
        .build();
  }

  private static @Nullable String either(@Nullable String first, @Nullable String second) {
    return first != null ? first : second;
  }
}
