package dev.snowfence.connectors.actions;

import static java.util.stream.Collectors.joining;

import dev.snowfence.core.snowflake.Identifiers;
import java.util.Collection;

/**
 * Anonymous blocks that grant on whatever runs on some warehouses. Only an administrator sees all
 * of that, so Snowfence cannot write out the names. Roles are written as in SQL. What cannot be
 * granted, such as an installed app's task, is passed over.
 */
public final class GrantScript {
  private static final String BLOCK =
      """
      EXECUTE IMMEDIATE $$
      BEGIN
        LET shown RESULTSET := (SHOW %1$sS IN ACCOUNT);
        FOR item IN shown DO
          IF (%3$s) THEN
            LET db VARCHAR := '"' || REPLACE(item."database_name", '"', '""') || '"';
            LET sch VARCHAR := db || '."' || REPLACE(item."schema_name", '"', '""') || '"';
            LET obj VARCHAR := sch || '."' || REPLACE(item."name", '"', '""') || '"';
            BEGIN
              EXECUTE IMMEDIATE 'GRANT USAGE ON DATABASE ' || db || %4$s;
              EXECUTE IMMEDIATE 'GRANT USAGE ON SCHEMA ' || sch || %4$s;
              EXECUTE IMMEDIATE 'GRANT %2$s ON %1$s ' || obj || %4$s;
            EXCEPTION
              WHEN OTHER THEN NULL;
            END;
          END IF;
        END FOR;
      END;
      $$;""";

  private GrantScript() {}

  /** To suspend them, cancel their queries, and resume them after a hold. */
  public static String onTasks(Collection<String> warehouses, String role) {
    return block("TASK", "OPERATE", warehouses, role);
  }

  /** To see their runs as they happen. With no warehouses, those of every task. */
  public static String toWatchTasks(Collection<String> warehouses, String role) {
    return block("TASK", "MONITOR", warehouses, role);
  }

  /** To resume them after a hold. */
  public static String onDynamicTables(Collection<String> warehouses, String role) {
    return block("DYNAMIC TABLE", "MONITOR, OPERATE", warehouses, role);
  }

  private static String block(
      String kind, String privileges, Collection<String> warehouses, String role) {
    String names = warehouses.stream().map(GrantScript::text).collect(joining(", "));
    String condition = warehouses.isEmpty() ? "TRUE" : "item.\"warehouse\" IN (" + names + ")";
    return BLOCK.formatted(kind, privileges, condition, text(" TO ROLE " + role));
  }

  /** Two dollar signs in a row would end the block. */
  private static String text(String text) {
    return Identifiers.literal(text).replaceAll("\\$(?=\\$)", "\\$' || '");
  }
}
