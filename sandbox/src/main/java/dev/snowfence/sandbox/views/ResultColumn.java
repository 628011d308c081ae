package dev.snowfence.sandbox.views;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.Immutable;
import java.util.List;

/** A column of a view or of a result. */
@Immutable
public record ResultColumn(String name, Type type, int scale) {
  public enum Type {
    TEXT,
    FIXED,
    REAL,
    BOOLEAN,
    DATE,
    TIMESTAMP_LTZ,
    TIMESTAMP_NTZ
  }

  /**
   * Reads names apart by white space. Each is text unless a type follows it, as in {@code N:int}.
   */
  public static List<ResultColumn> listOf(String declarations) {
    return Splitter.onPattern("\\s+")
        .omitEmptyStrings()
        .splitToStream(declarations)
        .map(ResultColumn::parse)
        .toList();
  }

  private static ResultColumn parse(String declaration) {
    List<String> parts = Splitter.on(':').splitToList(declaration);
    String name = parts.get(0);
    return switch (parts.size() == 1 ? "text" : parts.get(1)) {
      case "text" -> new ResultColumn(name, Type.TEXT, 0);
      case "int" -> new ResultColumn(name, Type.FIXED, 0);
      case "credits" -> new ResultColumn(name, Type.FIXED, 9);
      case "money" -> new ResultColumn(name, Type.FIXED, 2);
      case "date" -> new ResultColumn(name, Type.DATE, 0);
      case "float" -> new ResultColumn(name, Type.REAL, 0);
      case "bool" -> new ResultColumn(name, Type.BOOLEAN, 0);
      case "ltz" -> new ResultColumn(name, Type.TIMESTAMP_LTZ, 9);
      case "ntz" -> new ResultColumn(name, Type.TIMESTAMP_NTZ, 9);
      default -> throw new IllegalArgumentException("Unknown type in " + declaration);
    };
  }
}
