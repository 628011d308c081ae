package dev.snowfence.reporting.reports.billing;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.prices.Prices;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.chargeback.ChargebackBook;
import dev.snowfence.reporting.chargeback.Entries;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The chargeback as the Cost and Usage dataset of FOCUS, the FinOps Foundation's format. */
public final class FocusReport {
  private static final String SNOWFLAKE = "Snowflake";
  private static final int QUANTITY_SCALE = 15;

  private FocusReport() {}

  public static Report read(ReportInput input) {
    if (input.request().top() != null) {
      throw new BadRequestException("The focus report takes no --top, since it must be whole.");
    }
    SpendFilter filter = input.filter();
    boolean takesAll = Dimension.TIMES.containsAll(filter.dimensions());
    ChargebackBook book = new ChargebackBook(input.session(), input.prices(), input.ownership());
    if (takesAll && book.closings().isEmpty()) {
      List<PricedLine> lines = new Bill(input.session(), input.prices(), filter).lines();
      // No row would be kept, so the bill need not be divided.
      if (lines.stream().allMatch(line -> line.cost() == null)) {
        return report(
            List.of(), lines.stream().map(line -> line.usage().service()), !lines.isEmpty());
      }
    }
    List<ChargebackEntry> entries =
        book.daily(filter).stream()
            .filter(entry -> takesAll || filter.accepts(Entries.labelSet(entry, List.of())))
            .sorted(comparing(ChargebackEntry::getMonth).thenComparing(ChargebackEntry::getDay))
            .toList();
    return report(
        entries.stream().filter(entry -> entry.getCost() != null).toList(),
        entries.stream().filter(entry -> entry.getCost() == null).map(ChargebackEntry::getService),
        entries.stream().anyMatch(entry -> !entry.getClosed()));
  }

  private static Report report(
      List<ChargebackEntry> priced, Stream<String> unpricedServices, boolean hasOpenMonth) {
    String unpriced = unpricedServices.distinct().sorted().collect(Collectors.joining(", "));
    return columns()
        .report(priced)
        .withNoteIf(
            !unpriced.isEmpty(),
            "FOCUS needs a cost in every row, so this leaves out %s where there is no price. `snowfence report bill` says how to give one."
                .formatted(unpriced))
        .withNoteIf(hasOpenMonth, "The rows of open months may still change.");
  }

  private static ReportLayout<ChargebackEntry> columns() {
    return new ReportLayout<ChargebackEntry>()
        .total("BilledCost", Content.MONEY, Entries::cost)
        .add("BillingAccountId", Content.LABEL, ChargebackEntry::getAccount)
        .add("BillingAccountName", Content.LABEL, Place.NOWHERE, ChargebackEntry::getAccount)
        .add("BillingCurrency", Content.WORD, Place.NOWHERE, ChargebackEntry::getCurrency)
        .add(
            "BillingPeriodEnd",
            Content.TIME,
            Place.NOWHERE,
            row -> UtcDays.midnight(row.getMonth().plusMonths(1)))
        .add(
            "BillingPeriodStart",
            Content.TIME,
            Place.NOWHERE,
            row -> UtcDays.midnight(row.getMonth()))
        .add("ChargeCategory", Content.WORD, Place.NOWHERE, FocusReport::chargeCategory)
        .add(
            "ChargeClass",
            Content.WORD,
            Place.IF_ANY,
            row -> Entries.adjusts(row) == null ? null : "Correction")
        .add(
            "ChargeDescription",
            Content.LABEL,
            Place.NOWHERE,
            row -> "Snowflake " + row.getService() + " for " + row.getOwner())
        .add(
            "ChargeFrequency",
            Content.WORD,
            Place.NOWHERE,
            row -> isUsage(row) ? "Usage-Based" : "One-Time")
        .add(
            "ChargePeriodEnd",
            Content.TIME,
            Place.NOWHERE,
            row -> UtcDays.midnight(row.getDay().plusDays(1)))
        .add("ChargePeriodStart", Content.TIME, row -> UtcDays.midnight(row.getDay()))
        .add("ConsumedQuantity", Content.DECIMAL, Place.NOWHERE, FocusReport::quantity)
        .add("ConsumedUnit", Content.WORD, Place.NOWHERE, FocusReport::unit)
        .add("ContractedCost", Content.MONEY, Place.NOWHERE, Entries::cost)
        .add("EffectiveCost", Content.MONEY, Place.NOWHERE, Entries::cost)
        .add("HostProviderName", Content.WORD, Place.NOWHERE, row -> SNOWFLAKE)
        .add("InvoiceIssuerName", Content.WORD, Place.NOWHERE, row -> SNOWFLAKE)
        .add("ListCost", Content.MONEY, Place.NOWHERE, Entries::cost)
        .add("PricingQuantity", Content.DECIMAL, Place.NOWHERE, FocusReport::quantity)
        .add("PricingUnit", Content.WORD, Place.NOWHERE, FocusReport::unit)
        .add("ProviderName", Content.WORD, Place.NOWHERE, row -> SNOWFLAKE)
        .add("PublisherName", Content.WORD, Place.NOWHERE, row -> SNOWFLAKE)
        .add("ResourceId", Content.LABEL, Place.NOWHERE, FocusReport::resourceId)
        .add(
            "ResourceName",
            Content.LABEL,
            row -> resource(row) == null ? null : row.getLabels().get(resource(row)))
        .add("ResourceType", Content.WORD, Place.NOWHERE, FocusReport::resource)
        .add("ServiceCategory", Content.WORD, Place.NOWHERE, FocusReport::serviceCategory)
        .add("ServiceName", Content.LABEL, ChargebackEntry::getService)
        .add("ServiceProviderName", Content.WORD, Place.NOWHERE, row -> SNOWFLAKE)
        .add("SkuId", Content.LABEL, Place.NOWHERE, ChargebackEntry::getService)
        .add("SkuPriceId", Content.LABEL, Place.NOWHERE, ChargebackEntry::getService)
        .add("Tags", Content.LABEL, Place.NOWHERE, FocusReport::tags)
        .add(
            "x_CostBasis",
            Content.WORD,
            Place.NOWHERE,
            row -> BillReport.basis(Entries.cost(row), row.getEstimated()))
        .add(
            "x_MonthState", Content.WORD, Place.NOWHERE, row -> row.getClosed() ? "closed" : "open")
        .add("x_Owner", Content.LABEL, ChargebackEntry::getOwner);
  }

  /** Snowflake's fees and rebates have neither credits nor bytes. A new price has none either. */
  private static boolean isUsage(ChargebackEntry row) {
    return quantity(row) != null
        || resource(row) != null
        || row.getService().equals(ServiceNames.WAREHOUSES)
        || !serviceCategory(row).equals("Databases");
  }

  private static String chargeCategory(ChargebackEntry row) {
    if (isUsage(row)) {
      return "Usage";
    }
    Money cost = requireNonNull(Entries.cost(row));
    return cost.amount().signum() < 0 && Entries.adjusts(row) == null ? "Credit" : "Adjustment";
  }

  private static String serviceCategory(ChargebackEntry row) {
    String service = row.getService();
    if (service.equals(ServiceNames.AI_SERVICES) || Prices.unitOf(service) == PriceUnit.AI_CREDIT) {
      return "AI and Machine Learning";
    }
    return switch (service) {
      case ServiceNames.DATA_TRANSFER -> "Networking";
      case ServiceNames.CONTAINERS -> "Compute";
      default -> service.endsWith(ServiceNames.STORAGE) ? "Storage" : "Databases";
    };
  }

  private static @Nullable BigDecimal quantity(ChargebackEntry row) {
    if (row.getNanocredits() == 0 && row.getBytes() == 0) {
      return null;
    }
    return BillLine.quantity(row.getService(), row.getDay(), row.getNanocredits(), row.getBytes())
        .setScale(QUANTITY_SCALE, RoundingMode.HALF_EVEN);
  }

  /** What Snowflake calls a terabyte is 2 to the power of 40 bytes. */
  private static @Nullable String unit(ChargebackEntry row) {
    if (row.getBytes() != 0) {
      return row.getService().equals(ServiceNames.STORAGE) ? "TiB-Months" : "TiB";
    }
    return row.getNanocredits() == 0 ? null : "Credits";
  }

  /** The label that names what was charged for. */
  private static @Nullable String resource(ChargebackEntry row) {
    return Stream.of("warehouse", "object", "database")
        .filter(row.getLabels()::containsKey)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String resourceId(ChargebackEntry row) {
    String type = resource(row);
    if (type == null) {
      return null;
    }
    // An object's name is bare, so two databases may have the same.
    String database = type.equals("object") ? row.getLabels().get("database") : null;
    return Joiner.on('/')
        .skipNulls()
        .join(row.getAccount(), type, database, row.getLabels().get(type));
  }

  /** With no bare semicolon, after which a spreadsheet might see a formula and CSV add a quote. */
  private static String tags(ChargebackEntry row) {
    ObjectNode tags = JsonNodeFactory.instance.objectNode().put("owner", row.getOwner());
    for (Map.Entry<String, String> label : row.getLabels().entrySet()) {
      tags.put(label.getKey(), label.getValue());
    }
    return tags.toString().replace(";", "\\u003b");
  }
}
