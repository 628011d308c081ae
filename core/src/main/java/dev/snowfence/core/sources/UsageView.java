package dev.snowfence.core.sources;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.core.sources.organization.ContractViews;
import dev.snowfence.core.sources.organization.RateSheetView;
import dev.snowfence.core.sources.organization.UsageInCurrencyView;
import dev.snowfence.core.sources.services.AiFunctionsView;
import dev.snowfence.core.sources.services.DataTransferView;
import dev.snowfence.core.sources.services.MeteringDailyView;
import dev.snowfence.core.sources.services.MeteringHourlyView;
import dev.snowfence.core.sources.services.ObjectViews;
import dev.snowfence.core.sources.services.StorageViews;
import dev.snowfence.core.sources.tables.AccessHistoryView;
import dev.snowfence.core.sources.tables.TableStorageView;
import dev.snowfence.core.sources.warehouses.DynamicTableRefreshView;
import dev.snowfence.core.sources.warehouses.QueryAttributionView;
import dev.snowfence.core.sources.warehouses.QueryHistoryView;
import dev.snowfence.core.sources.warehouses.QueryInsightsView;
import dev.snowfence.core.sources.warehouses.QueryMeteringView;
import dev.snowfence.core.sources.warehouses.TagReferencesView;
import dev.snowfence.core.sources.warehouses.TaskHistoryView;
import dev.snowfence.core.sources.warehouses.WarehouseEventsView;
import dev.snowfence.core.sources.warehouses.WarehouseMeteringView;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Source;
import java.util.List;
import java.util.Optional;

/** The usage views that Snowfence reads, in the order of a poll. Add a new one last. */
@SuppressWarnings("ImmutableEnumChecker") // A definition's functions hold no state.
public enum UsageView {
  QUERY_HISTORY(QueryHistoryView.DEFINITION),
  QUERY_ATTRIBUTION_HISTORY(QueryAttributionView.DEFINITION),
  WAREHOUSE_METERING_HISTORY(WarehouseMeteringView.DEFINITION),
  QUERY_METERING_HISTORY(QueryMeteringView.DEFINITION),
  DYNAMIC_TABLE_REFRESH_HISTORY(DynamicTableRefreshView.DEFINITION),
  METERING_DAILY_HISTORY(MeteringDailyView.DEFINITION),
  METERING_HISTORY(MeteringHourlyView.DEFINITION),
  RATE_SHEET_DAILY(RateSheetView.DEFINITION),
  WAREHOUSE_EVENTS_HISTORY(WarehouseEventsView.DEFINITION),
  CORTEX_AI_FUNCTIONS_USAGE_HISTORY(AiFunctionsView.DEFINITION),
  SERVERLESS_TASK_HISTORY(ObjectViews.TASKS),
  PIPE_USAGE_HISTORY(ObjectViews.PIPES),
  MATERIALIZED_VIEW_REFRESH_HISTORY(ObjectViews.MATERIALIZED_VIEWS),
  AUTOMATIC_CLUSTERING_HISTORY(ObjectViews.CLUSTERING),
  SEARCH_OPTIMIZATION_HISTORY(ObjectViews.SEARCH_OPTIMIZATION),
  SNOWPARK_CONTAINER_SERVICES_HISTORY(ObjectViews.COMPUTE_POOLS),
  STORAGE_USAGE(StorageViews.ACCOUNT),
  DATABASE_STORAGE_USAGE_HISTORY(StorageViews.DATABASES),
  DATA_TRANSFER_HISTORY(DataTransferView.DEFINITION),
  USAGE_IN_CURRENCY_DAILY(UsageInCurrencyView.DEFINITION),
  REMAINING_BALANCE_DAILY(ContractViews.BALANCE),
  CONTRACT_ITEMS(ContractViews.ITEMS),
  TAG_REFERENCES(TagReferencesView.DEFINITION),
  TASK_HISTORY(TaskHistoryView.DEFINITION),
  QUERY_INSIGHTS(QueryInsightsView.DEFINITION),
  ACCESS_HISTORY(AccessHistoryView.DEFINITION),
  TABLE_STORAGE_METRICS(TableStorageView.DEFINITION);

  private static final ImmutableList<UsageView> ALL = ImmutableList.copyOf(values());
  private static final ImmutableMap<Source, UsageView> BY_SOURCE =
      Maps.uniqueIndex(ALL, UsageView::source);
  private static final ImmutableMap<Class<?>, UsageView> BY_FACT =
      Maps.uniqueIndex(
          ALL.stream().filter(view -> view.definition.factType() != ServiceHourRow.class).toList(),
          view -> view.definition.factType());

  private final ViewDefinition<?> definition;

  UsageView(ViewDefinition<?> definition) {
    this.definition = definition;
  }

  /** Empty for the live function and the SHOW statements. */
  public static Optional<UsageView> of(Source source) {
    return Optional.ofNullable(BY_SOURCE.get(source));
  }

  /** Empty for a fact that is no view's row. */
  public static Optional<UsageView> ofFact(Object fact) {
    return fact instanceof ServiceHourRow row
        ? of(row.getSource())
        : Optional.ofNullable(BY_FACT.get(fact.getClass()));
  }

  /** The last view that recognises the header, even if needed columns are missing. */
  public static Optional<UsageView> ofHeader(ViewHeader header) {
    return ALL.reverse().stream()
        .filter(view -> view.definition.export().recognises(header))
        .findFirst();
  }

  public ViewDefinition<?> definition() {
    return definition;
  }

  public Source source() {
    return definition.source();
  }

  public List<ViewColumn> columns() {
    return definition.columns();
  }

  /** Every column that is read from an export of this view. */
  public List<ViewColumn> exportColumns() {
    return ImmutableList.<ViewColumn>builder()
        .addAll(columns())
        .addAll(definition.export().mayAdd())
        .addAll(definition.hasWarehouse() ? List.of(ViewColumn.WAREHOUSE_ID) : List.of())
        .build();
  }
}
