package dev.snowfence.reporting;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.snowfence.core.ledger.AccountRowLedger;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.windows.HourlyIdleTime;
import dev.snowfence.core.windows.HourlyRuns;
import dev.snowfence.credits.Amounts;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Amount;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryHour;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.NoticeTable;
import dev.snowfence.reporting.database.TestDatabases;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.PricesAndOwners;
import dev.snowfence.reporting.tables.LabelSetWriter;
import dev.snowfence.reporting.tables.MirroredRecord;
import dev.snowfence.reporting.tables.TopicMirror;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;

/** A real database, filled as the topology and the sink would fill it. */
public final class DatabaseFixture {
  public static final Labels NO_LABELS = Labels.newBuilder().build();

  public final Database database;
  public final List<Price> prices = new ArrayList<>();
  public final List<Owners.Rule> owners = new ArrayList<>();
  public QueryStatus status = QueryStatus.SUCCEEDED;
  public String hash;
  public UnaryOperator<QueryRow.Builder> details = row -> row;
  public long cloudPerQuery;
  public long accelerationPerQuery;
  public long aiPerQuery;
  public Duration lastHourRunTime = Duration.ofSeconds(30);
  public String size;
  public long nanocreditsPerHour;
  public String account = "default";

  private final Path folder;
  private final Map<String, QueryCost> queries = new HashMap<>();
  private final Map<String, HourlyCost> costs = new HashMap<>();
  private final Map<String, WarehouseHour> hours = new HashMap<>();
  private boolean changed;
  private long offset;

  public DatabaseFixture(Path folder) {
    this.folder = folder;
    database = TestDatabases.in(folder);
  }

  public static Instant at(String time) {
    return OffsetDateTime.parse(time).toInstant();
  }

  public static long nano(double credits) {
    return Credits.toNano(BigDecimal.valueOf(credits));
  }

  public static Labels.Builder model(String name) {
    return Labels.newBuilder()
        .setWorkloadKind(WorkloadKind.DBT_NODE)
        .setWorkload("dbt:model.shop." + name)
        .setWorkloadName(name)
        .setProject("shop")
        .setModel(name);
  }

  public void price(String from, String perCredit, String currency) {
    prices.add(new Price(LocalDate.parse(from), perCredit, currency, PriceUnit.CREDIT));
  }

  public void query(String warehouse, String time, Labels.Builder labels, double credits) {
    query(warehouse, at(time), labels.build(), null, nano(credits));
  }

  /** Spends each amount in the next hour. Queries are named q1, q2 and so on. */
  public void query(
      String warehouse, Instant start, Labels labels, String invocation, long... nanocredits) {
    List<QueryHour> parts = new ArrayList<>();
    Amount total = Amounts.ZERO;
    for (int i = 0; i < nanocredits.length; i++) {
      Instant hour = start.truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(i));
      Amount amount =
          new Amount(i == 0 ? 1L : 0L, nanocredits[i], 0L, i == 0 ? cloudPerQuery : 0L, 0L, 0L);
      if (i == 0) {
        amount =
            Amount.newBuilder(amount)
                .setAccelerationNanocredits(accelerationPerQuery)
                .setAiNanocredits(aiPerQuery)
                .build();
      }
      parts.add(new QueryHour(hour, amount));
      total = Amounts.plus(total, amount);
      Amount more = amount;
      costs.merge(
          RecordKeys.of(account, warehouse, hour, labels),
          HourlyCost.newBuilder()
              .setAccount(account)
              .setWarehouse(warehouse)
              .setHour(hour)
              .setLabels(labels)
              .setAmount(amount)
              .build(),
          (a, b) -> HourlyCost.newBuilder(a).setAmount(Amounts.plus(a.getAmount(), more)).build());
      addHour(warehouse, hour, amount, null, null);
    }
    String id = "q" + (queries.size() + 1);
    Duration runTime = Duration.ofHours(nanocredits.length - 1).plus(lastHourRunTime);
    QueryRow row =
        details
            .apply(QueryRow.newBuilder().setQueryId(id))
            .setLabels(labels)
            .setNotes(RunNotes.newBuilder().setInvocation(invocation).build())
            .setStatus(status)
            .setQueryHash(hash)
            .setSize(size)
            .setNanocreditsPerHour(nanocreditsPerHour)
            .setStartedAt(start)
            .setEndedAt(start.plus(runTime))
            .setExecutionMs(runTime.toMillis())
            .build();
    queries.put(id, new QueryCost(account, warehouse, row, total, parts, null));
  }

  /** It can be changed until it is stored. */
  public QueryCost lastQuery() {
    return queries.get("q" + queries.size());
  }

  public void meter(String warehouse, String hour, double credits) {
    meter(warehouse, at(hour), nano(credits));
  }

  public void meter(String warehouse, Instant hour, long nanocredits) {
    meter(warehouse, hour, nanocredits, 0);
  }

  public void meter(String warehouse, Instant hour, long nanocredits, long cloud) {
    addHour(warehouse, hour, Amounts.ZERO, nanocredits, cloud);
  }

  private void addHour(String warehouse, Instant hour, Amount amount, Long metered, Long cloud) {
    changed = true;
    String key = RecordKeys.of(account, warehouse, hour);
    WarehouseHour.Builder whole =
        hours.containsKey(key)
            ? WarehouseHour.newBuilder(hours.get(key))
            : WarehouseHour.newBuilder()
                .setAccount(account)
                .setWarehouse(warehouse)
                .setHour(hour)
                .setAmount(Amounts.ZERO);
    whole.setAmount(Amounts.plus(whole.getAmount(), amount));
    if (metered != null) {
      whole.setMeteredNanocredits(metered).setMeteredCloudNanocredits(cloud);
    }
    hours.put(key, whole.build());
  }

  public <V extends SpecificRecord> void store(Topic<V> topic, Map<String, V> records) {
    List<MirroredRecord<V>> changes = new ArrayList<>();
    records.forEach((key, value) -> changes.add(new MirroredRecord<>(key, value, offset++)));
    TestDatabases.createIfMissing(folder);
    try (DatabaseSession session = database.write()) {
      session.transaction(
          () -> TopicMirror.of(topic).apply(session, new LabelSetWriter(), changes));
    }
  }

  /** Stores rows about the bill as one import would. Each has a key of its own. */
  public void bill(Instant importedAt, Object... rows) {
    Origin origin = new Origin(Writer.IMPORT, "import", 1, importedAt, false, false);
    Map<String, BillingRow> records = new LinkedHashMap<>();
    for (Object row : rows) {
      if (AccountRowLedger.isMetadata(row)) {
        metadata(importedAt, row);
      } else {
        records.put(account + row, new BillingRow(account, origin, row));
      }
    }
    store(Topics.BILLING, records);
  }

  /** The same for rows about tables and insights. */
  public void metadata(Instant importedAt, Object... rows) {
    Origin origin = new Origin(Writer.IMPORT, "import", 1, importedAt, false, false);
    Map<String, MetadataRow> records = new LinkedHashMap<>();
    for (Object row : rows) {
      records.put(account + row, new MetadataRow(account, origin, row));
    }
    store(Topics.METADATA, records);
  }

  public void notice(String text) {
    try (DatabaseSession session = database.write()) {
      NoticeTable.put(session, "test", text);
    }
  }

  public Database stored() {
    if (changed) {
      addIdleStretchesAndRuns();
      store(Topics.QUERY_COSTS, queries);
      store(Topics.COSTS, costs);
      store(Topics.WAREHOUSE_HOURS, hours);
      changed = false;
    }
    return database;
  }

  private void addIdleStretchesAndRuns() {
    ListMultimap<String, HourlyIdleTime.Execution> executions = ArrayListMultimap.create();
    for (QueryCost cost : queries.values()) {
      for (QueryHour part : cost.getHours()) {
        executions.put(
            RecordKeys.of(cost.getAccount(), cost.getWarehouse(), part.getHour()),
            new HourlyIdleTime.Execution(
                cost.getQuery(), cost.getQuery().getLabels(), part.getAmount().getNanocredits()));
      }
    }
    Map<String, HourlyIdleTime> activity = new HashMap<>();
    hours.forEach(
        (key, hour) -> activity.put(key, HourlyIdleTime.of(hour.getHour(), executions.get(key))));
    hours.replaceAll(
        (key, hour) ->
            WarehouseHour.newBuilder(hour).setComputeUse(activity.get(key).use()).build());
    costs.replaceAll(
        (key, cost) -> {
          String hour = RecordKeys.of(cost.getAccount(), cost.getWarehouse(), cost.getHour());
          HourlyIdleTime inHour = activity.get(hour);
          HourlyRuns runs =
              HourlyRuns.of(
                  EpochHours.of(cost.getHour()),
                  cost.getLabels(),
                  executions.get(hour).stream()
                      .filter(each -> each.labels().equals(cost.getLabels()))
                      .toList());
          return HourlyCost.newBuilder(cost)
              .setIdleStretches(inHour.after(cost.getLabels()))
              .setRuns(runs.parts())
              .setSingleQueryRuns(runs.singleQueries())
              .build();
        });
  }

  public PricesAndOwners terms() {
    return new PricesAndOwners(prices, new Owners(owners));
  }

  public Report report(ReportName name, ReportRequest request) {
    return new Reports(
            stored(), terms(), FindingSettings.DEFAULT, List.of(), InstantSource.system())
        .run(name, request);
  }

  /** The named columns of each row, as CSV prints them. */
  public static List<String> lines(Report report, String... columns) {
    StringWriter out = new StringWriter();
    OutputFormat.CSV.print(report, new PrintWriter(out), new PrintWriter(new StringWriter()), 80);
    try (var csv = CsvReader.builder().ofNamedCsvRecord(out.toString())) {
      return csv.stream()
          .map(row -> Arrays.stream(columns).map(row::getField).collect(Collectors.joining("|")))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ReportRequest by(String... dimensions) {
    return new ReportRequest(List.of(dimensions), null, null, List.of(), null);
  }

  public static ReportRequest where(String... conditions) {
    return new ReportRequest(List.of(), null, null, List.of(conditions), null);
  }
}
