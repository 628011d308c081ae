package dev.snowfence.console.spend;

import static java.util.stream.Collectors.toSet;

import dev.snowfence.connectors.database.Cells;
import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Splits hourly charges among their queries. An hourly charge's loaded credits are shared out
 * again, so a model's queries add up to the model.
 */
public final class QueryCharges {
  /** Above this, listing the wanted hours is no quicker than reading them all. */
  private static final int FEW = 1000;

  private record Cell(long labelSet, long dagRunId, long hourMs) {
    static final String COLUMNS = "label_set, dag_run_id, hour_ms";

    static Cell read(Cells row) {
      return new Cell(row.number(1), row.number(2), row.number(3));
    }
  }

  private QueryCharges() {}

  /**
   * With {@code dearest}, only that many of the dearest queries are sure to be there, and whole.
   */
  public static List<Charge> split(
      Session session, List<Charge> hourly, Filter filter, @Nullable Integer dearest) {
    Sql where = Sql.all(List.of(filter.onTime("hour_ms", "hour_ms"), filter.onLabelIds()));
    Sql wanted;
    if (filter.dimensions().contains(Dimension.QUERY)) {
      wanted = Sql.of("SELECT " + Cell.COLUMNS + " FROM query_hours WHERE").then(filter.onQuery());
    } else if (dearest != null && dearest <= FEW) {
      wanted = cellsOfDearest(where, dearest);
    } else {
      return split(session, hourly, where);
    }
    Set<Cell> cells = new HashSet<>();
    session.scan(wanted, row -> cells.add(Cell.read(row)));
    Sql near =
        Sql.all(
            List.of(
                Sql.in("hour_ms", cells.stream().map(Cell::hourMs).collect(toSet())),
                Sql.in("label_set", cells.stream().map(Cell::labelSet).collect(toSet()))));
    List<Charge> few =
        hourly.stream().filter(c -> cells.contains(cell(c)) || !c.labels().isStored()).toList();
    return split(session, few, near).stream()
        .filter(charge -> filter.accepts(Dimension.QUERY, charge.query()))
        .toList();
  }

  private static Sql cellsOfDearest(Sql where, int count) {
    return Sql.of("SELECT * FROM (SELECT " + Cell.COLUMNS + " FROM queries WHERE hours = 1 AND")
        .then(where)
        .then("ORDER BY nanocredits DESC, query_id LIMIT ?) AS short_queries UNION ALL", count)
        .then("SELECT " + Cell.COLUMNS + " FROM long_query_hours WHERE (id_prefix, key_hash) IN")
        .then("(SELECT id_prefix, key_hash FROM long_query_hours WHERE")
        .then(where)
        .then("GROUP BY 1, 2 ORDER BY SUM(nanocredits) DESC, MIN(query_id) LIMIT ?)", count);
  }

  private static List<Charge> split(Session session, List<Charge> hourly, Sql where) {
    Map<Cell, Charge> wholes = new HashMap<>();
    List<Charge> charges = new ArrayList<>();
    for (Charge whole : hourly) {
      if (whole.labels().isStored()) {
        wholes.merge(cell(whole), whole, (a, b) -> a.withLoaded(a.loaded() + b.loaded()));
      } else {
        charges.add(whole);
      }
    }
    Map<Cell, List<Charge>> parts = new HashMap<>();
    session.scan(
        Sql.of(
                "SELECT "
                    + Cell.COLUMNS
                    + ", query_id, queries, nanocredits, estimated_nanocredits"
                    + " FROM query_hours WHERE")
            .then(where),
        row -> {
          Cell cell = Cell.read(row);
          Charge whole = wholes.get(cell);
          if (whole != null) {
            parts
                .computeIfAbsent(cell, key -> new ArrayList<>())
                .add(
                    new Charge(
                        whole.labels(),
                        cell.hourMs(),
                        row.text(4),
                        row.number(5),
                        row.number(6),
                        row.number(7),
                        0));
          }
        });
    wholes.forEach(
        (cell, whole) -> {
          Charge share = Charge.unclaimed(whole.labels(), whole.hourMs(), whole.loaded());
          List<Charge> queries = parts.getOrDefault(cell, new ArrayList<>());
          queries.sort(Comparator.comparing(charge -> String.valueOf(charge.query())));
          charges.addAll(Loading.spread(List.of(share), queries));
        });
    return charges;
  }

  private static Cell cell(Charge charge) {
    return new Cell(charge.labels().id(), charge.labels().dagRunId(), charge.hourMs());
  }
}
