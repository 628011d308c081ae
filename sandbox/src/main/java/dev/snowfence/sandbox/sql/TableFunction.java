package dev.snowfence.sandbox.sql;

import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import java.util.List;
import java.util.Optional;

/** A table function of INFORMATION_SCHEMA. Its arguments are given by name. */
interface TableFunction {
  List<String> parameters();

  List<ResultColumn> columns();

  List<SimulatedRow> rows(SimulatedSession session, SimulatedRow arguments);

  static <T> Optional<T> argument(SimulatedRow arguments, String name, Class<T> type) {
    Object value = arguments.get(name);
    if (value != null && !type.isInstance(value)) {
      throw SqlError.invalidValue(value.toString(), name);
    }
    return Optional.ofNullable(type.cast(value));
  }

  static TableFunction named(String name) {
    return switch (name) {
      case "INFORMATION_SCHEMA.QUERY_HISTORY" -> new QueryHistoryFunction(false);
      case "INFORMATION_SCHEMA.QUERY_HISTORY_BY_WAREHOUSE" -> new QueryHistoryFunction(true);
      case "INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY" -> new GraphHistoryFunction();
      case "INFORMATION_SCHEMA.TASK_HISTORY" -> new TaskHistoryFunction();
      default -> throw SqlError.compilation("002143", "42601", "Unknown table function " + name);
    };
  }
}
