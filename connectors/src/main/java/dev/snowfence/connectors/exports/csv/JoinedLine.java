package dev.snowfence.connectors.exports.csv;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A file's last row and the next file's header, on one line as the file had no final line break.
 */
record JoinedLine(CsvLine row, CsvLine header) {
  private static final int LONGEST_NAME = 64;
  private static final CharMatcher BEFORE_NAME = CharMatcher.anyOf("\"\ufeff");

  /** Nothing unless the line holds values and then the header of a view. */
  static Optional<JoinedLine> of(CsvLine line, CsvHeader above) {
    List<String> fields = line.fields();
    int firstName = Iterables.indexOf(fields, CsvHeader::isColumn);
    if (firstName < 0) {
      return Optional.empty();
    }
    // The seam is in the row's last field, or earlier if the row was cut short.
    int last = above.line().fields().size() - 1;
    return IntStream.of(last, firstName - 1)
        .filter(seam -> seam >= 0 && seam <= last && seam < fields.size())
        .filter(seam -> seam < last || firstName >= last)
        .filter(seam -> fields.subList(0, seam + 1).stream().anyMatch(JoinedLine::holdsValue))
        .mapToObj(seam -> splitAt(seam, line))
        .filter(joined -> new CsvHeader(joined.header).view().isPresent())
        .min(Comparator.comparing(JoinedLine::columnsMissing));
  }

  private int columnsMissing() {
    CsvHeader names = new CsvHeader(header);
    return names.missing(names.view().orElseThrow()).size();
  }

  private static JoinedLine splitAt(int seam, CsvLine line) {
    List<String> fields = line.fields();
    String both = fields.get(seam);
    int start = startOfName(both);
    List<String> row = new ArrayList<>(fields.subList(0, seam));
    List<String> names = new ArrayList<>(fields.subList(seam, fields.size()));
    // Where the name is not one of ours, the row lacks its last field and is rejected for that.
    if (start >= 0) {
      row.add(BEFORE_NAME.trimTrailingFrom(both.substring(0, start)));
      names.set(0, both.substring(start));
    }
    return new JoinedLine(new CsvLine(line.number(), row), new CsvLine(line.number(), names));
  }

  /** Each row has a time, a number or an id, and no column's name begins with a digit. */
  private static boolean holdsValue(String field) {
    return !field.isEmpty() && Character.isDigit(field.charAt(0));
  }

  /** Where the longest column name that ends the text begins; negative for none. */
  private static int startOfName(String text) {
    return IntStream.range(Math.max(0, text.length() - LONGEST_NAME), text.length())
        .filter(at -> Character.isLetter(text.charAt(at)) && CsvHeader.isColumn(text.substring(at)))
        .findFirst()
        .orElse(-1);
  }
}
