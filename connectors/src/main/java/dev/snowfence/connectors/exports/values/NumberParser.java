package dev.snowfence.connectors.exports.values;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as Snowflake and the world's spreadsheets write them. */
public final class NumberParser {
  private static final int LONGEST = 64;
  private static final int DIGITS_IN_A_LONG = 18;
  private static final CharMatcher NOT_DIGIT = CharMatcher.inRange('0', '9').negate();

  /** The mark before a number's fraction. The other of the two then groups thousands. */
  public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char symbol;
    private final Pattern number;
    private final CharMatcher grouping;

    DecimalMark(char symbol, char other) {
      this.symbol = symbol;
      String groupers = other + " '\u2019\u00a0\u202f";
      grouping = CharMatcher.anyOf(groupers);
      // Groups of two before the last are India's.
      String whole = "\\d+|[1-9]\\d{0,2}(?:[%1$s]\\d{2,3})*[%1$s]\\d{3}".formatted(groupers);
      number =
          Pattern.compile(
              "[-+]?(?:(?:%1$s)(?:[%2$s]\\d*)?|[%2$s]\\d+)(?:[eE][-+]?\\d{1,3})?"
                  .formatted(whole, symbol));
    }

    /** Null if the text is no number with this mark. */
    public @Nullable BigDecimal read(String text) {
      if (!number.matcher(text).matches()) {
        return null;
      }
      return new BigDecimal(grouping.removeFrom(text).replace(symbol, '.'));
    }
  }

  private NumberParser() {}

  /** What the text can mean. In a column of whole numbers, 6.075 can only be thousands. */
  public static AmbiguousValue<DecimalMark, BigDecimal> read(String text, boolean whole) {
    if (text.length() > LONGEST) {
      return AmbiguousValue.certain(null);
    }
    BigDecimal plain = plain(text);
    if (plain != null) {
      return new AmbiguousValue<>(plain, plain.scale() == 0 ? null : DecimalMark.POINT, null);
    }
    BigDecimal point = DecimalMark.POINT.read(text);
    BigDecimal comma = DecimalMark.COMMA.read(text);
    if (whole && point != null && comma != null) {
      point = isWhole(point) || !isWhole(comma) ? point : null;
      comma = isWhole(comma) || point == null ? comma : null;
    }
    return AmbiguousValue.of(DecimalMark.POINT, point, DecimalMark.COMMA, comma);
  }

  /** An id as Snowflake writes it. Null if a spreadsheet rounded it, so that it is many ids. */
  public static @Nullable String id(String text) {
    if (NOT_DIGIT.matchesNoneOf(text)) {
      return text;
    }
    AmbiguousValue<DecimalMark, BigDecimal> meanings = read(text, true);
    BigDecimal number =
        meanings.isAmbiguous() ? meanings.under(DecimalMark.POINT) : meanings.first();
    if (number == null || !isWhole(number)) {
      return text;
    }
    return number.scale() < 0 ? null : number.toBigInteger().toString();
  }

  /**
   * As Snowflake writes it: digits, with too many after any point for a group of thousands. Library
   * parsers slow the reading of query history by about 3%.
   */
  private static @Nullable BigDecimal plain(String text) {
    if (text.length() > DIGITS_IN_A_LONG) {
      return null;
    }
    long digits = 0;
    int decimals = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c >= '0' && c <= '9') {
        digits = 10 * digits + c - '0';
      } else if (c == '.' && decimals == 0 && text.length() - at > 4) {
        decimals = text.length() - at - 1;
      } else {
        return null;
      }
    }
    return BigDecimal.valueOf(digits, decimals);
  }

  private static boolean isWhole(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0;
  }
}
