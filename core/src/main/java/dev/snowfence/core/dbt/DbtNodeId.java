package dev.snowfence.core.dbt;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A dbt node's unique_id, less a test's hash and a model's version. */
public record DbtNodeId(String type, String packageName, String name) {
  /** A type, a package and a name, with dots between. The name may have more. */
  private static final Pattern ID = Pattern.compile("(?s)([a-z_]++)\\.([^.]++)\\.([^.].*+)");

  private static final Pattern VERSION = Pattern.compile("\\.v\\d[\\w.]*$");

  public static Optional<DbtNodeId> parse(String id) {
    Matcher parts = ID.matcher(id);
    return parts.matches()
        ? Optional.of(
            new DbtNodeId(parts.group(1), parts.group(2), name(parts.group(1), parts.group(3))))
        : Optional.empty();
  }

  private static String name(String type, String rest) {
    int dot = rest.indexOf('.');
    if (dot < 0) {
      return rest;
    }
    return type.equals("test") ? rest.substring(0, dot) : VERSION.matcher(rest).replaceFirst("");
  }

  public boolean isTest() {
    return type.equals("test") || type.equals("unit_test");
  }

  /** Whether dbt makes a table or view of it. */
  public boolean isBuilt() {
    return type.equals("model") || type.equals("snapshot") || type.equals("seed");
  }
}
