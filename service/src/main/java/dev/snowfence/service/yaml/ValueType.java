package dev.snowfence.service.yaml;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.snowfence.credits.Credits;
import dev.snowfence.errors.UserError;
import dev.snowfence.text.Text;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A kind of value. It is read from the text as written, so YAML's own guesses at types play no
 * part.
 *
 * @param expected completes the sentence "It must be ..."
 */
public record ValueType<T>(String expected, Function<String, Optional<T>> parser) {
  public static final ValueType<String> ANY_TEXT = new ValueType<>("some text", Optional::of);
  public static final ValueType<String> TEXT = ANY_TEXT.where("some text", text -> !text.isBlank());
  public static final ValueType<String> NAME =
      matching("up to 100 letters, digits, dots, dashes and underscores", "[\\w.-]{1,100}");
  public static final ValueType<Boolean> FLAG =
      oneOf(ImmutableMap.of("true", true, "false", false));
  public static final ValueType<LocalDate> DAY =
      TEXT.map("a day, such as 2026-01-31", LocalDate::parse);
  public static final ValueType<Instant> TIME =
      TEXT.map(
          "a time with its zone, such as 2026-03-01T22:00Z",
          text -> OffsetDateTime.parse(text).toInstant());
  public static final ValueType<BigDecimal> NUMBER =
      matching("a number of 0 or more, such as 2.5", "\\d{1,9}(\\.\\d{1,9})?").map(BigDecimal::new);
  public static final ValueType<BigDecimal> POSITIVE =
      NUMBER.where("a number above 0, such as 1.5", number -> number.signum() > 0);
  public static final ValueType<Long> NANOCREDITS = NUMBER.map(Credits::toNano);

  private static final ValueType<Duration> DURATION =
      matching("a duration", "\\d{1,6}[smhd]")
          .map(text -> Duration.parse((text.endsWith("d") ? "P" : "PT") + text));

  public static ValueType<String> matching(String expected, String regex) {
    Predicate<String> matches = Pattern.compile(regex).asMatchPredicate();
    return new ValueType<>(expected, text -> Optional.of(text).filter(matches));
  }

  public static ValueType<Integer> whole(int least, int most) {
    String expected = "a whole number from %d to %d".formatted(least, most);
    return TEXT.map(expected, Integer::valueOf).where(expected, n -> n >= least && n <= most);
  }

  /** The limits are written as a user would write them. */
  public static ValueType<Duration> duration(String least, String most) {
    Duration from = DURATION.parse(least).orElseThrow();
    Duration to = DURATION.parse(most).orElseThrow();
    return DURATION.where(
        "a duration from %s to %s, written as a whole number and s, m, h or d"
            .formatted(least, most),
        duration -> duration.compareTo(from) >= 0 && duration.compareTo(to) <= 0);
  }

  public static <E extends Enum<E>> ValueType<E> oneOf(E[] choices) {
    return oneOf(Maps.uniqueIndex(Arrays.asList(choices), Text::word));
  }

  /** The choices are keyed in lower case, and may be written in any. */
  public static <T> ValueType<T> oneOf(Map<String, T> choices) {
    return new ValueType<>(
        "one of " + String.join(", ", choices.keySet()),
        text -> Optional.ofNullable(choices.get(Ascii.toLowerCase(text))));
  }

  public Optional<T> parse(String text) {
    return parser.apply(text);
  }

  /** For a value that is given on the command line. */
  public void check(String argument, String text) {
    if (parse(text).isEmpty()) {
      throw new UserError(argument + " must be " + expected + ".");
    }
  }

  public ValueType<T> where(String narrower, Predicate<T> allowed) {
    return new ValueType<>(narrower, text -> parse(text).filter(allowed));
  }

  public <R> ValueType<R> map(Function<T, R> conversion) {
    return map(expected, conversion);
  }

  /** A value is refused if the conversion throws for it, as the JDK's parsers do. */
  public <R> ValueType<R> map(String narrower, Function<T, R> conversion) {
    return new ValueType<>(
        narrower,
        text -> {
          try {
            return parse(text).map(conversion);
          } catch (IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
          }
        });
  }
}
