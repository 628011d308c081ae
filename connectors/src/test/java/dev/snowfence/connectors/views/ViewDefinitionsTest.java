package dev.snowfence.connectors.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedView;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold of every view. The sandbox describes Snowflake's views independently. */
class ViewDefinitionsTest {
  /** The export SQL derives their columns, and ExportSqlTest runs it on the sandbox. */
  private static final Set<UsageView> REDUCED =
      Set.of(UsageView.QUERY_INSIGHTS, UsageView.ACCESS_HISTORY, UsageView.TABLE_STORAGE_METRICS);

  @ParameterizedTest
  @EnumSource
  void theSandboxHasTheViewWithItsColumnsAndDelay(UsageView view) {
    SimulatedView simulated = SimulatedView.valueOf(view.source().name());

    assertThat(view.name()).isEqualTo(simulated.name());
    // A running AI query's row is revised every two minutes, and each revision is delayed.
    int betweenRevisions = view == UsageView.CORTEX_AI_FUNCTIONS_USAGE_HISTORY ? 2 : 0;
    assertThat(view.definition().timing().delay())
        .isEqualTo(simulated.delay().plusMinutes(betweenRevisions));
    assertThat(allColumns(view).containsAll(names(view.exportColumns())))
        .as("%s among %s", view.exportColumns(), allColumns(view))
        .isEqualTo(!REDUCED.contains(view));
  }

  @ParameterizedTest
  @EnumSource
  void noOtherViewTakesItsExports(UsageView view) {
    List<String> fewest = names(view.definition().export().needs());

    List<String> polled = Stream.concat(fewest.stream(), names(view.columns()).stream()).toList();
    List<String> all = REDUCED.contains(view) ? names(view.exportColumns()) : allColumns(view);
    for (List<String> columns : List.of(fewest, polled, all)) {
      ViewHeader header = column -> columns.contains(column.name());
      assertThat(UsageView.ofHeader(header)).as("%s", columns).contains(view);
      assertThat(view.definition().export().missing(header)).isEmpty();
    }
  }

  private static List<String> allColumns(UsageView view) {
    return SimulatedView.valueOf(view.name()).columns().stream().map(ResultColumn::name).toList();
  }

  private static List<String> names(List<ViewColumn> columns) {
    return columns.stream().map(ViewColumn::name).toList();
  }
}
