package dev.snowfence.console.compare;

import static com.google.common.base.Strings.nullToEmpty;

import dev.snowfence.console.print.Shell;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** What tells apart dbt models that share a name. A missing label is empty. */
record Model(String account, String project, String target) {
  static Model of(ResultSet labels) throws SQLException {
    return new Model(
        labels.getString("account"),
        nullToEmpty(labels.getString("project")),
        nullToEmpty(labels.getString("target")));
  }

  /** The options that choose this one from among the others. */
  String options(Collection<Model> among) {
    record Part(String dimension, Function<Model, String> value) {}
    StringJoiner options = new StringJoiner(" ");
    for (Part part :
        List.of(
            new Part("account", Model::account),
            new Part("project", Model::project),
            new Part("target", Model::target))) {
      if (among.stream().map(part.value).distinct().count() > 1) {
        options.add("--where " + Shell.word(part.dimension + "=" + part.value.apply(this)));
      }
    }
    return options.toString();
  }
}
