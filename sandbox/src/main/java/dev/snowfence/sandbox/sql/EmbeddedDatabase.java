package dev.snowfence.sandbox.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.views.DelayedRows;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.views.StatementResult;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;
import org.jspecify.annotations.Nullable;

/** The embedded database that holds views and tables, and runs clients' translated statements. */
final class EmbeddedDatabase implements AutoCloseable {
  private static final String VIEWS = "\"SNOWFLAKE.ACCOUNT_USAGE\"";
  private static final String FUNCTIONS = "\"SNOWFLAKE.INFORMATION_SCHEMA\"";

  /**
   * The elements of every array in a view. The engine has no lateral join, so FLATTEN joins this.
   */
  static final String ELEMENTS = FUNCTIONS + ".ARRAY_ELEMENTS";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Connection owner;

  /** May change only users' tables, which also keeps the engine's file functions from clients. */
  private final Connection reader;

  private final Set<String> tables = new HashSet<>();
  private final Map<UserTable, List<UserTableColumn>> userTables = new HashMap<>();

  EmbeddedDatabase() {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    try {
      owner =
          DriverManager.getConnection(url + ";DEFAULT_NULL_ORDERING=HIGH;DB_CLOSE_ON_EXIT=FALSE");
      run(
          owner,
          """
          CREATE USER READER PASSWORD '';
          CREATE SCHEMA %1$s; GRANT SELECT ON SCHEMA %1$s TO READER;
          CREATE SCHEMA %2$s; GRANT SELECT ON SCHEMA %2$s TO READER;
          CREATE DOMAIN TIMESTAMP_LTZ AS TIMESTAMP(9) WITH TIME ZONE;
          CREATE DOMAIN TIMESTAMP_TZ AS TIMESTAMP(9) WITH TIME ZONE;
          CREATE DOMAIN TIMESTAMP_NTZ AS TIMESTAMP(9);
          CREATE DOMAIN STRING AS VARCHAR;
          CREATE TABLE %3$s (INPUT VARCHAR, "VALUE" VARCHAR, PRIMARY KEY (INPUT, "VALUE"));
          """
              .formatted(VIEWS, FUNCTIONS, ELEMENTS));
      reader = DriverManager.getConnection(url, "READER", "");
    } catch (SQLException e) {
      throw new IllegalStateException("The sandbox's SQL engine did not start", e);
    }
  }

  /** Brings a view's table up to date, and returns its name. */
  String view(SimulatedView view, List<DelayedRows.Arrival> arrivals) throws SQLException {
    String table = VIEWS + "." + view;
    List<ResultColumn> columns = view.columns();
    if (create(table, columns)) {
      run(owner, "CREATE INDEX ON %s (%s)".formatted(table, view.timeColumn()));
    }
    List<ResultColumn> key =
        columns.stream().filter(column -> view.key().contains(column.name())).toList();
    String sameKey =
        key.stream()
            .map(column -> column.name() + " IS NOT DISTINCT FROM ?")
            .collect(joining(" AND "));
    try (PreparedStatement insert = insertInto(table, columns);
        PreparedStatement delete =
            owner.prepareStatement("DELETE FROM " + table + " WHERE " + sameKey)) {
      for (DelayedRows.Arrival arrival : arrivals) {
        SimulatedRow row = arrival.row().get();
        if (arrival.replaces()) {
          execute(delete, key, row);
        }
        execute(insert, columns, row);
      }
    }
    return table;
  }

  /** Holds the rows of one call of a table function, and returns their table's name. */
  String functionResult(String call, List<ResultColumn> columns, List<SimulatedRow> rows)
      throws SQLException {
    String table = FUNCTIONS + "." + call;
    if (!create(table, columns)) {
      run(owner, "TRUNCATE TABLE " + table);
    }
    try (PreparedStatement insert = insertInto(table, columns)) {
      for (SimulatedRow row : rows) {
        execute(insert, columns, row);
      }
    }
    return table;
  }

  private boolean create(String table, List<ResultColumn> columns) throws SQLException {
    boolean absent = tables.add(table);
    if (absent) {
      run(
          owner,
          columns.stream()
              .map(EmbeddedDatabase::declaration)
              .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
    }
    return absent;
  }

  private static String declaration(ResultColumn column) {
    return column.name()
        + switch (column.type()) {
          case TEXT -> " VARCHAR";
          case FIXED -> column.scale() == 0 ? " BIGINT" : " NUMERIC(38, " + column.scale() + ")";
          case REAL -> " DOUBLE PRECISION";
          case TIMESTAMP_LTZ -> " TIMESTAMP(9) WITH TIME ZONE";
          case BOOLEAN, DATE, TIMESTAMP_NTZ -> " " + column.type();
        };
  }

  private PreparedStatement insertInto(String table, List<ResultColumn> columns)
      throws SQLException {
    return owner.prepareStatement(
        "INSERT INTO %s VALUES (%s)"
            .formatted(table, String.join(",", Collections.nCopies(columns.size(), "?"))));
  }

  private void execute(PreparedStatement statement, List<ResultColumn> columns, SimulatedRow row)
      throws SQLException {
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(columns.get(i).name());
      statement.setObject(i + 1, value instanceof List<?> array ? storeElements(array) : value);
    }
    statement.executeUpdate();
  }

  /** Returns the array as JSON. */
  private String storeElements(List<?> array) throws SQLException {
    JsonNode elements = JSON.valueToTree(array);
    try (PreparedStatement merge =
        owner.prepareStatement("MERGE INTO " + ELEMENTS + " VALUES (?, ?)")) {
      for (JsonNode element : elements) {
        merge.setString(1, elements.toString());
        merge.setString(2, element.toString());
        merge.executeUpdate();
      }
    }
    return elements.toString();
  }

  void createTable(UserTable table, List<UserTableColumn> columns) {
    String name = table.engineName();
    StringJoiner declarations = new StringJoiner(", ");
    StringJoiner indexes = new StringJoiner(";");
    for (UserTableColumn column : columns) {
      String quoted = FunctionTranslator.quote(column.name());
      declarations.add(quoted + " " + column.engineType() + (column.nullable() ? "" : " NOT NULL"));
      if (column.key()) {
        indexes.add("CREATE INDEX ON %s (%s)".formatted(name, quoted));
      }
    }
    try {
      run(
          owner,
          "CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE %s (%s); GRANT ALL ON %s TO READER; %s"
              .formatted(table.engineSchema(), name, declarations, name, indexes));
    } catch (SQLException e) {
      throw translate(e);
    }
    userTables.put(table, columns);
  }

  void addColumn(UserTable table, UserTableColumn column) throws SQLException {
    run(
        owner,
        "ALTER TABLE %s ADD COLUMN %s %s"
            .formatted(
                table.engineName(), FunctionTranslator.quote(column.name()), column.engineType()));
    userTables.put(table, Stream.concat(columnsOf(table).stream(), Stream.of(column)).toList());
  }

  void dropTable(UserTable table) throws SQLException {
    run(owner, "DROP TABLE " + table.engineName());
    userTables.remove(table);
  }

  List<UserTableColumn> columnsOf(UserTable table) {
    return userTables.getOrDefault(table, List.of());
  }

  /** Returns how many rows were changed. */
  long change(String sql, ZoneId zone) throws SQLException {
    run(reader, "SET TIME ZONE '" + zone + "'");
    try (Statement statement = reader.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  StatementResult select(String sql, ZoneId zone) throws SQLException {
    run(reader, "SET TIME ZONE '" + zone + "'");
    try (Statement statement = reader.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      List<ResultColumn> columns = new ArrayList<>();
      for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
        columns.add(column(found.getMetaData(), i));
      }
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (found.next()) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (ResultColumn column : columns) {
          cells.add(found.getObject(cells.size() + 1, javaType(column)));
        }
        rows.add(cells);
      }
      return new StatementResult(StatementResult.Kind.SELECT, columns, rows);
    }
  }

  private static ResultColumn column(ResultSetMetaData result, int index) throws SQLException {
    ResultColumn.Type type =
        switch (result.getColumnType(index)) {
          case Types.TINYINT,
              Types.SMALLINT,
              Types.INTEGER,
              Types.BIGINT,
              Types.NUMERIC,
              Types.DECIMAL ->
              result.getColumnTypeName(index).equals("DECFLOAT")
                  ? ResultColumn.Type.REAL
                  : ResultColumn.Type.FIXED;
          case Types.REAL, Types.FLOAT, Types.DOUBLE -> ResultColumn.Type.REAL;
          case Types.BOOLEAN -> ResultColumn.Type.BOOLEAN;
          case Types.DATE -> ResultColumn.Type.DATE;
          case Types.TIMESTAMP -> ResultColumn.Type.TIMESTAMP_NTZ;
          case Types.TIMESTAMP_WITH_TIMEZONE -> ResultColumn.Type.TIMESTAMP_LTZ;
          default -> ResultColumn.Type.TEXT;
        };
    int scale =
        switch (type) {
          case FIXED ->
              Math.min(result.getScale(index), 12); // The most that Snowflake's arithmetic gives.
          case TIMESTAMP_LTZ, TIMESTAMP_NTZ -> 9;
          default -> 0;
        };
    return new ResultColumn(result.getColumnLabel(index), type, scale);
  }

  private static Class<?> javaType(ResultColumn column) {
    return switch (column.type()) {
      case TEXT -> String.class;
      case FIXED -> BigDecimal.class;
      case REAL -> Double.class;
      case BOOLEAN -> Boolean.class;
      case DATE -> LocalDate.class;
      case TIMESTAMP_LTZ -> Instant.class;
      case TIMESTAMP_NTZ -> LocalDateTime.class;
    };
  }

  /** The error that Snowflake gives for the same mistake. */
  static SqlError translate(SQLException e) {
    String detail = e instanceof JdbcException cause ? cause.getOriginalMessage() : e.toString();
    return switch (e.getErrorCode()) {
      case ErrorCode.COLUMN_NOT_FOUND_1 ->
          SqlError.compilation("000904", "42000", "invalid identifier: " + detail);
      case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2,
          ErrorCode.SCHEMA_NOT_FOUND_1,
          ErrorCode.DATABASE_NOT_FOUND_1 ->
          SqlError.compilation(
              "002003", "42S02", "Object does not exist or not authorized: " + detail);
      default -> SqlError.syntax(detail);
    };
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() {
    try (owner) {
      reader.close();
    } catch (SQLException e) {
      throw new IllegalStateException("The sandbox's SQL engine did not close", e);
    }
  }
}
