package dev.snowfence.topics;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds e-mail addresses in labels: plain, URL-encoded, or with JSON's escapes. */
public final class EmailAddresses {
  private static final String MASK = "[email]";
  private static final String AT = "(?:@|%(?:25)?40|\\\\u0040)";
  private static final String ESCAPE = "\\\\u\\p{XDigit}{4}";
  private static final String LOCAL_PART =
      "(?:[\\p{L}\\p{N}_]|%1$s)(?:[\\p{L}\\p{M}\\p{N}_.+'%%-]|%1$s){0,63}".formatted(ESCAPE);

  /** It needs a dot, since a handle or a name such as orders@prod is no address. */
  private static final String DOMAIN =
      "(?:(?:[\\p{L}\\p{N}-]|%s){1,63}(?:\\.|%%2[Ee])){1,8}\\p{L}{2,63}".formatted(ESCAPE);

  private static final Pattern ADDRESS = Pattern.compile(LOCAL_PART + AT + DOMAIN);

  private static final Pattern WITH_BRACKETS = Pattern.compile("[<(]?" + ADDRESS + "[>)]?");
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf(" ,;");

  private EmailAddresses() {}

  public static boolean occurIn(String text) {
    return hasAtSign(text) && ADDRESS.matcher(text).find();
  }

  /** Writes [email] for each address. Null if the text is only an address. */
  public static @Nullable String masked(String text) {
    if (!hasAtSign(text)) {
      return text;
    }
    String masked = ADDRESS.matcher(text).replaceAll(MASK);
    return masked.equals(MASK) ? null : masked;
  }

  /** What is left of a name such as "Ana &lt;ana@example.com&gt;", which may be nothing. */
  public static String removed(String text) {
    return occurIn(text)
        ? SEPARATORS.trimFrom(WITH_BRACKETS.matcher(text).replaceAll(""))
        : text.strip();
  }

  /** Far quicker than the pattern, and false of most labels. */
  private static boolean hasAtSign(String text) {
    return text.contains("@") || text.contains("%") || text.contains("\\u0040");
  }
}
