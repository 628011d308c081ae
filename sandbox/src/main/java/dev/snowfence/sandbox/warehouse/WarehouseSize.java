package dev.snowfence.sandbox.warehouse;

import dev.snowfence.sandbox.access.SqlError;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Warehouse sizes. Each costs twice the one before, from one credit an hour. */
public enum WarehouseSize {
  XSMALL("X-Small"),
  SMALL("Small"),
  MEDIUM("Medium"),
  LARGE("Large"),
  XLARGE("X-Large"),
  X2LARGE("2X-Large"),
  X3LARGE("3X-Large"),
  X4LARGE("4X-Large"),
  X5LARGE("5X-Large"),
  X6LARGE("6X-Large");

  private final String label;

  WarehouseSize(String label) {
    this.label = label;
  }

  /** The spelling of QUERY_HISTORY and SHOW WAREHOUSES. */
  public String label() {
    return label;
  }

  public int creditsPerHour() {
    return 1 << List.of(values()).indexOf(this);
  }

  public static WarehouseSize parse(String spelling) {
    String name =
        spelling.toUpperCase(Locale.ROOT).replaceFirst("^XXXL", "X3L").replaceFirst("^XXL", "X2L");
    return Stream.of(values())
        .filter(size -> size.name().equals(name) || size.label.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> SqlError.invalidValue(spelling, "WAREHOUSE_SIZE"));
  }
}
