package dev.snowfence.reporting.print;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.prices.Money;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.IntStream;

/** Values rounded for people, the same in every locale. */
public final class RoundedValues {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final String BYTE_PREFIXES = "kMGTPE";
  private static final String NEARLY_NOTHING = "<0.01";

  /** Most rows of a long table are this small, and share their text. */
  private static final ImmutableList<String> HUNDREDTHS =
      IntStream.range(0, 100)
          .mapToObj(count -> BigDecimal.valueOf(count, 2).toPlainString())
          .collect(toImmutableList());

  private RoundedValues() {}

  public static String of(Content content, Object value) {
    return switch (content) {
      case LABEL, WORD, SENTENCE, CODE -> TerminalText.printable(value.toString());
      case TIME -> MINUTE.format((Instant) value);
      case COUNT -> count((Long) value);
      case CREDITS -> credits((Long) value);
      case MONEY -> decimal(((Money) value).amount()) + " " + ((Money) value).currency();
      case DECIMAL -> Text.plain((BigDecimal) value);
      case PERCENT -> tenths((BigDecimal) value) + "%";
      case BYTES -> bytes((Long) value);
      case DURATION -> duration(Duration.ofMillis((Long) value));
    };
  }

  private static String count(long count) {
    return count >= 0 && count < 1000 ? Long.toString(count) : grouped(BigDecimal.valueOf(count));
  }

  private static String credits(long nanocredits) {
    long hundredths = (nanocredits + Credits.ONE / 200) / (Credits.ONE / 100);
    if (nanocredits < 0 || hundredths < 0 || hundredths >= HUNDREDTHS.size()) {
      return decimal(Credits.toDecimal(nanocredits));
    }
    return hundredths == 0 && nanocredits > 0 ? NEARLY_NOTHING : HUNDREDTHS.get((int) hundredths);
  }

  /** Something is never shown as nothing. */
  private static String decimal(BigDecimal number) {
    BigDecimal rounded = number.setScale(2, RoundingMode.HALF_UP);
    if (rounded.signum() == 0 && number.signum() != 0) {
      return number.signum() < 0 ? ">-0.01" : NEARLY_NOTHING;
    }
    return grouped(rounded);
  }

  /** With commas between thousands. A format would take seconds for a long table. */
  private static String grouped(BigDecimal number) {
    StringBuilder text = new StringBuilder(number.toPlainString());
    int point = number.scale() > 0 ? text.length() - number.scale() - 1 : text.length();
    int firstDigit = number.signum() < 0 ? 1 : 0;
    for (int at = point - 3; at > firstDigit; at -= 3) {
      text.insert(at, ',');
    }
    return text.toString();
  }

  private static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int power = (int) Math.log10((double) bytes) / 3;
    return tenths(new BigDecimal(bytes / Math.pow(1000, power)))
        + " "
        + BYTE_PREFIXES.charAt(power - 1)
        + "B";
  }

  private static String duration(Duration time) {
    if (time.toHours() > 0) {
      return time.toHours() + "h " + time.toMinutesPart() + "m";
    }
    return time.toMinutes() > 0
        ? time.toMinutes() + "m " + time.toSecondsPart() + "s"
        : tenths(new BigDecimal(time.toMillis() / 1000.0)) + "s";
  }

  private static String tenths(BigDecimal number) {
    return String.format(Locale.ROOT, "%.1f", number);
  }
}
