package dev.snowfence.sandbox.account;

import com.google.common.base.Ascii;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Table;
import dev.snowfence.sandbox.views.DelayedRows;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.CreditAccrual;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The account's rows in USAGE_IN_CURRENCY_DAILY, and in the views of storage and transfer. */
public final class SimulatedInvoice {
  private static final BigDecimal TERABYTE = BigDecimal.valueOf(1L << 40);
  private static final BigDecimal PER_TERABYTE_MONTH = new BigDecimal("23.00");
  private static final BigDecimal PER_TERABYTE_SENT = new BigDecimal("20.00");

  /** Where this view and the metering views spell a service differently. */
  private static final ImmutableMap<String, String> INVOICED_AS =
      ImmutableMap.of("AUTO_CLUSTERING", "AUTOMATIC_CLUSTERING", "PIPE", "SNOWPIPE");

  private final DelayedRows usage;
  private final Map<String, BigDecimal> creditPrices;
  private final List<String> databaseIds = new ArrayList<>();
  private final Table<LocalDate, String, Long> stored = HashBasedTable.create();
  private final Map<LocalDate, Long> sent = new HashMap<>();

  /** Every account that has a price is charged for the same usage. */
  SimulatedInvoice(DelayedRows usage, Map<String, BigDecimal> creditPrices) {
    this.usage = usage;
    this.creditPrices = creditPrices;
  }

  /** A database's average size on a day. */
  public void store(String database, LocalDate day, long bytes) {
    if (!databaseIds.contains(database)) {
      databaseIds.add(database);
    }
    stored.put(day, database, bytes);
    long all = stored.row(day).values().stream().mapToLong(Long::longValue).sum();
    publish(
        SimulatedView.DATABASE_STORAGE_USAGE_HISTORY,
        day,
        new SimulatedRow()
            .set("DATABASE_ID", databaseIds.indexOf(database) + 1L)
            .set("DATABASE_NAME", database)
            .set("AVERAGE_DATABASE_BYTES", (double) bytes)
            .set("AVERAGE_FAILSAFE_BYTES", 0.0));
    publish(
        SimulatedView.STORAGE_USAGE,
        day,
        new SimulatedRow()
            .set("STORAGE_BYTES", all)
            .set("STAGE_BYTES", 0L)
            .set("FAILSAFE_BYTES", 0L));
    chargeBytes(day, "STORAGE", all / day.lengthOfMonth(), PER_TERABYTE_MONTH);
  }

  /** All that is unloaded to another region of AWS in one hour. */
  public void transfer(String region, Instant hour, long bytes) {
    SimulatedView view = SimulatedView.DATA_TRANSFER_HISTORY;
    Instant end = hour.plus(1, ChronoUnit.HOURS);
    SimulatedRow row =
        new SimulatedRow()
            .set("START_TIME", hour)
            .set("END_TIME", end)
            .set("SOURCE_CLOUD", "aws")
            .set("SOURCE_REGION", "us-west-2")
            .set("TARGET_CLOUD", "aws")
            .set("TARGET_REGION", region)
            .set("BYTES_TRANSFERRED", Long.toString(bytes))
            .set("TRANSFER_TYPE", "COPY");
    usage.revise(view, end.plus(view.delay()), () -> row);
    LocalDate day = LocalDate.ofInstant(hour, ZoneOffset.UTC);
    chargeBytes(day, "DATA_TRANSFER", sent.merge(day, bytes, Long::sum), PER_TERABYTE_SENT);
  }

  /** A negative amount is an adjustment. */
  void chargeCredits(LocalDate day, String service, long nanocredits) {
    BigDecimal credits = CreditAccrual.credits(nanocredits);
    String name = INVOICED_AS.getOrDefault(service, service);
    if (nanocredits != 0) {
      creditPrices.forEach(
          (account, price) -> charge(day, account, name, "compute", credits, price));
    }
  }

  private void chargeBytes(LocalDate day, String service, long bytes, BigDecimal price) {
    BigDecimal terabytes = BigDecimal.valueOf(bytes).divide(TERABYTE);
    charge(day, SimulatedAccount.NAME, service, Ascii.toLowerCase(service), terabytes, price);
  }

  private void charge(
      LocalDate day,
      String account,
      String service,
      String rating,
      BigDecimal quantity,
      BigDecimal price) {
    publish(
        SimulatedView.USAGE_IN_CURRENCY_DAILY,
        day,
        new SimulatedRow()
            .set("ACCOUNT_NAME", account)
            .set("ACCOUNT_LOCATOR", account)
            .set("USAGE_TYPE", Ascii.toLowerCase(service).replace('_', ' '))
            .set("USAGE", quantity.setScale(3, RoundingMode.HALF_UP))
            .set("CURRENCY", "USD")
            .set("USAGE_IN_CURRENCY", quantity.multiply(price).setScale(2, RoundingMode.HALF_UP))
            .set("BALANCE_SOURCE", "capacity")
            .set("BILLING_TYPE", "consumption")
            .set("RATING_TYPE", rating)
            .set("SERVICE_TYPE", service)
            .set("IS_ADJUSTMENT", quantity.signum() < 0));
  }

  private void publish(SimulatedView view, LocalDate day, SimulatedRow row) {
    Instant end = day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    usage.revise(view, end.plus(view.delay()), () -> row.set("USAGE_DATE", day));
  }
}
