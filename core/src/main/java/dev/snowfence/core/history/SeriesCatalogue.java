package dev.snowfence.core.history;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.runs.TaskLabels;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The series of a warehouse, and which of them a query counts in. */
public final class SeriesCatalogue {
  public static final Series QUERIES = new Series(SeriesKind.QUERIES, "");
  public static final Series IDLE = new Series(SeriesKind.IDLE, "");
  public static final Series METER = new Series(SeriesKind.METER, "");

  private SeriesCatalogue() {}

  /** An untagged user runs unrelated statements, so each that has a hash is a series too. */
  private static List<Series> of(QueryRow row) {
    Labels labels = row.getLabels();
    List<Series> series = of(labels);
    if (labels.getWorkloadKind() == WorkloadKind.USER && row.getQueryHash() != null) {
      series.add(new Series(SeriesKind.PATTERN, labels.getWorkload() + '#' + row.getQueryHash()));
    }
    return series;
  }

  /**
   * A task's name may come an hour after its query. So the query counts toward its own workload as
   * well, whose latest hours would else look dear beside a past from which the tasks were taken.
   *
   * @param inherited the query's labels, with those that it takes from other rows
   */
  public static List<Series> of(QueryRow row, Labels inherited) {
    List<Series> series = of(row);
    if (TaskLabels.isTask(inherited)) {
      series.add(new Series(SeriesKind.WORKLOAD, requireNonNull(inherited.getWorkload())));
    }
    return series;
  }

  /** A pattern's workload. Any other series is returned as it is. */
  public static Series workloadOf(Series series) {
    String name = series.getName();
    return series.getKind() == SeriesKind.PATTERN
        ? new Series(SeriesKind.WORKLOAD, name.substring(0, name.lastIndexOf('#')))
        : series;
  }

  public static List<Series> of(Labels labels) {
    List<Series> series = new ArrayList<>(List.of(QUERIES));
    String workload = labels.getWorkload();
    if (workload != null) {
      series.add(new Series(SeriesKind.WORKLOAD, workload));
    }
    String dag = labels.getDag();
    if (dag != null) {
      series.add(new Series(SeriesKind.DAG, dag));
    }
    String tag = labels.getTag();
    String own = TaskLabels.isTask(labels) ? TaskLabels.ownWorkload(labels) : null;
    if (own != null) {
      series.add(new Series(SeriesKind.WORKLOAD, own));
    } else if (tag != null && labels.getWorkloadKind() != WorkloadKind.TAG) {
      series.add(new Series(SeriesKind.TAG, tag));
    }
    return series;
  }

  /** Whether all the queries of one series, which has these labels, count in another. */
  static boolean isWithin(Series part, @Nullable Labels labels, Series whole) {
    if (part.getKind() == SeriesKind.PATTERN) {
      return workloadOf(part).equals(whole);
    }
    return isOfWarehouse(whole)
        ? !isOfWarehouse(part)
        : labels != null && of(labels).contains(whole);
  }

  /** Whether the series belongs to one warehouse, rather than to work that may run on any. */
  public static boolean isOfWarehouse(Series series) {
    return isMetered(series) || series.getKind() == SeriesKind.QUERIES;
  }

  /** Whether the series comes from the warehouse's meter rather than from its queries. */
  public static boolean isMetered(Series series) {
    return series.getKind() == SeriesKind.IDLE || series.getKind() == SeriesKind.METER;
  }
}
