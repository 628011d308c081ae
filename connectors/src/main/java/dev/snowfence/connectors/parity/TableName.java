package dev.snowfence.connectors.parity;

import dev.snowfence.core.snowflake.Identifiers;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table's or view's database, schema and name, each exactly as Snowflake stores it. */
public record TableName(List<String> path) {
  private static final Pattern FULL = Pattern.compile(Identifiers.FULL_NAME);

  /** Empty unless the text is one name in three parts, written as in SQL. */
  public static Optional<TableName> parse(String written) {
    return Optional.of(written)
        .filter(FULL.asMatchPredicate())
        .map(Identifiers::path)
        .map(TableName::new);
  }

  public String sql() {
    return Identifiers.quote(path);
  }
}
