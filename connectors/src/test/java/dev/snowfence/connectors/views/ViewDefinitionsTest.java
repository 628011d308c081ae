package dev.snowfence.connectors.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedView;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold of every view. The sandbox describes Snowflake's views independently. */
class ViewDefinitionsTest {
  @ParameterizedTest
  @EnumSource
  void theSandboxHasTheViewWithItsColumnsAndDelay(UsageView view) {
    SimulatedView simulated = SimulatedView.valueOf(view.source().name());

    assertThat(view.name()).isEqualTo(simulated.name());
    assertThat(view.definition().timing().delay()).isEqualTo(simulated.delay());
    assertThat(names(view.exportColumns())).isSubsetOf(allColumns(view));
  }

  @ParameterizedTest
  @EnumSource
  void noOtherViewTakesItsExports(UsageView view) {
    List<String> fewest = names(view.definition().export().needs());

    for (List<String> columns : List.of(fewest, names(view.columns()), allColumns(view))) {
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
