package dev.snowfence.connectors.labels;

import com.google.common.base.Strings;
import dev.snowfence.connectors.labels.ParsedLabels.Hint;
import dev.snowfence.connectors.labels.SqlComments.Comment;
import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.Labels;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.topics.EmailAddresses;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads who a statement is charged to. It never throws, and threads may share it. */
public final class LabelReader {
  private static final String REFRESH_TYPE = "REFRESH_DYNAMIC_TABLE_AT_REFRESH_VERSION";
  private static final String REFRESH_START = "alter dynamic table";
  private static final Pattern TABLE_NAME = Pattern.compile(Identifiers.FULL_NAME);
  private static final int LONGEST_TABLE_NAME = 1_024;

  /** A tag's own label, and the labels in its keys. */
  private record Tagged(@Nullable String stable, ParsedLabels parsed) {}

  private final List<String> extraKeys;
  private final CommentLabels commentLabels;
  private final ParseCache<Tagged> tags;
  private final DbtEnvironments environments;

  public LabelReader(LabelKeys keys) {
    ParsedLabels.Picker picker = new ParsedLabels.Picker(keys);
    ParseCache<Boolean> perRun = new ParseCache<>(new PerRunKeys(keys)::test);
    extraKeys = keys.extra();
    environments = new DbtEnvironments(keys);
    commentLabels = new CommentLabels(picker);
    tags =
        new ParseCache<>(
            written -> {
              QueryTag tag = QueryTag.read(written, perRun::get);
              return new Tagged(tag.stable(), picker.from(tag.fields()));
            });
  }

  public StatementLabels read(QueryMetadata statement) {
    String text = Strings.nullToEmpty(statement.text());
    SqlComments lexed = new SqlComments(text);
    List<Comment> comments = lexed.whole();
    Tagged tag = tags.get(Strings.nullToEmpty(statement.tag()));
    // A tag can be left over from earlier work, so it is the weakest.
    ParsedLabels parsed = tag.parsed();
    for (Comment comment : comments) {
      parsed = commentLabels.read(comment).over(parsed);
    }
    String table = refreshedTable(statement.queryType(), text, comments);
    return new StatementLabels(
        labels(
            statement,
            parsed,
            DbtLabels.of(parsed, statement, lexed, environments),
            table,
            tag.stable()),
        new RunNotes(
            parsed.get(LabelKey.INVOCATION),
            parsed.get(LabelKey.CODE_HASH),
            DbtLabels.fullRefresh(parsed),
            lexed.cutOff()));
  }

  private Labels labels(
      QueryMetadata statement,
      ParsedLabels parsed,
      DbtLabels dbt,
      @Nullable String table,
      @Nullable String tag) {
    DagLabels dag = DagLabels.of(parsed);
    String app = parsed.get(LabelKey.APP);
    String dashboard = parsed.get(LabelKey.DASHBOARD);
    String user = Strings.emptyToNull(statement.user());
    Workload workload =
        Workload.NONE
            .or(WorkloadKind.DBT_NODE, "dbt", dbt.node(), dbt.name())
            .or(WorkloadKind.DYNAMIC_TABLE, "dynamic_table", table, null)
            .or(WorkloadKind.DAG_TASK, "task", dag.fullTask(), null)
            .or(WorkloadKind.DASHBOARD, "dashboard", dashboard, parsed.get(Hint.DASHBOARD_NAME))
            .or(WorkloadKind.TAG, "tag", tag, null)
            .or(WorkloadKind.USER, "user", user, null);
    return new Labels(
        workload.kind(),
        workload.id(),
        workload.name(),
        app == null && dbt.type() != null ? "dbt" : app,
        dbt.name(),
        dbt.type(),
        dbt.project(),
        dbt.target(),
        dag.id(),
        dag.run(),
        dag.task(),
        table,
        dashboard,
        tag,
        user,
        Strings.emptyToNull(statement.role()),
        extra(parsed),
        dbt.schema());
  }

  private static @Nullable String refreshedTable(
      @Nullable String queryType, String text, List<Comment> comments) {
    boolean certain = REFRESH_TYPE.equals(queryType);
    // The live function may not know a running query's type.
    if (!certain && !text.regionMatches(true, 0, REFRESH_START, 0, REFRESH_START.length())) {
      return null;
    }
    return comments.stream()
        .filter(comment -> comment.block() && comment.body().endsWith("="))
        .map(comment -> comment.body().substring(0, comment.body().length() - 1).strip())
        .filter(name -> name.contains(".") && !EmailAddresses.occurIn(name))
        // A person can write such a statement too, and comment out any text.
        .filter(name -> certain || TABLE_NAME.matcher(name).matches())
        .findFirst()
        .map(name -> TagFields.bounded(name, LONGEST_TABLE_NAME))
        .orElse(null);
  }

  private Map<String, String> extra(ParsedLabels parsed) {
    Map<String, String> extra = new TreeMap<>();
    for (int i = 0; i < extraKeys.size(); i++) {
      String value = parsed.extra(i);
      if (value != null) {
        extra.put(extraKeys.get(i), value);
      }
    }
    return extra;
  }

  private record Workload(WorkloadKind kind, @Nullable String id, @Nullable String name) {
    static final Workload NONE = new Workload(WorkloadKind.NONE, null, null);

    /** This one if it exists, and else that one. Without a title, its key is its name. */
    Workload or(WorkloadKind other, String prefix, @Nullable String key, @Nullable String title) {
      if (id != null || key == null) {
        return this;
      }
      return new Workload(other, prefix + ':' + key, title == null ? key : title);
    }
  }
}
