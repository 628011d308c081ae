package dev.snowfence.reporting.print;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Text as a terminal shows it. */
final class TerminalText {
  private static final Pattern BREAKS = Pattern.compile("[\\t\\n\\r\\p{Zl}\\p{Zp}]+");

  /** Other invisible characters stay: emoji, Persian and Indic names are spelled with them. */
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final String ELLIPSIS = "...";

  private TerminalText() {}

  /** Leaves nothing that could move the cursor, start an escape or reverse the line. */
  static String printable(String text) {
    if (isPlain(text)) {
      return text;
    }
    return CONTROLS.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("?");
  }

  static int width(String text) {
    if (isPlain(text)) {
      return text.length();
    }
    int width = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      width += width(text.codePointAt(i));
    }
    return width;
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        return false;
      }
    }
    return true;
  }

  /** Accents and joiners take no cell. East Asian scripts and emoji take two. */
  private static int width(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    boolean wide =
        (c >= 0x2E80 && c <= 0xD7A3)
            || (c >= 0xFF01 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x3FFFD);
    return wide ? 2 : 1;
  }

  /** Cuts the middle, since long names tend to differ at their ends. */
  static String shorten(String text, int width) {
    if (width(text) <= width) {
      return text;
    }
    int room = width - ELLIPSIS.length();
    String head = head(text, room / 2);
    return head + ELLIPSIS + reverse(head(reverse(text), room - width(head)));
  }

  static List<String> wrap(String text, int width) {
    return wrap(Splitter.on(' ').omitEmptyStrings().splitToList(text), " ", width);
  }

  /** Fills lines with whole pieces. Only a piece wider than a line is broken. */
  static List<String> wrap(List<String> pieces, String gap, int width) {
    List<String> lines = new ArrayList<>();
    String line = "";
    for (String piece : pieces) {
      if (!line.isEmpty() && width(line + gap + piece) > width) {
        lines.add(line);
        line = "";
      }
      line = line.isEmpty() ? piece : line + gap + piece;
      while (width(line) > width) {
        String head = head(line, width);
        lines.add(head);
        line = line.substring(head.length());
      }
    }
    lines.add(line);
    return lines;
  }

  private static String head(String text, int width) {
    int end = 0;
    int used = 0;
    while (end < text.length() && used + width(text.codePointAt(end)) <= width) {
      used += width(text.codePointAt(end));
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end);
  }

  private static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }
}
