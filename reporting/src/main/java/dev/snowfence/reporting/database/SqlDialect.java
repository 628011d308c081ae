package dev.snowfence.reporting.database;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/**
 * What a database makes of the words that migrations are written in. A word that ends in () takes a
 * column, which is $1 in its meaning. A statement that begins with ON_SQLITE or ON_POSTGRES is run
 * only there.
 *
 * @param name what follows ON_ for this database
 */
record SqlDialect(String name, ImmutableMap<String, String> words) {
  String translate(String script) {
    String sql = script.replace("ON_" + name + " ", "").replaceAll("(?m)^ON_[A-Z]+ [^;]*;\n", "");
    for (Map.Entry<String, String> word : words.entrySet()) {
      String letters = word.getKey().replace("()", "");
      String column = word.getKey().endsWith("()") ? "\\((\\w+)\\)" : "";
      // A pattern that starts with its letters is found many times faster than one with \b first.
      sql =
          sql.replaceAll("%1$s(?<!\\w%1$s)%2$s(?!\\w)".formatted(letters, column), word.getValue());
    }
    return sql;
  }
}
