package dev.snowfence.reporting.print;

import static dev.snowfence.text.Text.plain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.snowfence.core.prices.Money;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.print.ReportColumn.Content;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV and JSON: nothing shortened, and numbers as exact plain decimals. */
final class DataPrinter {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*+[-=+@]");

  /**
   * A spreadsheet that expects semicolons or tabs starts a cell inside our field, quoted or not.
   */
  private static final Pattern INNER_FORMULA = Pattern.compile("[;\\t\\r\\n](?=[ \"]*+[-=+@])");

  private static final CharMatcher SEPARATORS = CharMatcher.anyOf(";\t\r\n").precomputed();

  private DataPrinter() {}

  static void csv(Report report, Writer out) throws IOException {
    CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    csv.writeRecord(report.columns().stream().map(ReportColumn::name).toList());
    // Neighbouring rows mostly agree, so a field is worked out only when its value changes.
    @Nullable Object[] values = new Object[report.columns().size()];
    String[] fields = new String[values.length];
    Arrays.fill(fields, "");
    for (List<@Nullable Object> row : report.rows()) {
      for (int i = 0; i < values.length; i++) {
        Object value = row.get(i);
        if (!Objects.equals(value, values[i])) {
          Content content = report.columns().get(i).content();
          String text = value == null ? "" : exact(content, value);
          fields[i] = content.isNumber() ? text : withoutFormulas(text);
          values[i] = value;
        }
      }
      csv.writeRecord(fields);
    }
    csv.flush();
  }

  private static String withoutFormulas(String text) {
    String lead = FORMULA.matcher(text).lookingAt() ? "'" : "";
    if (!SEPARATORS.matchesAnyOf(text)) {
      return lead + text;
    }
    return lead + INNER_FORMULA.matcher(text).replaceAll("$0'");
  }

  static void json(Report report, Writer out) throws IOException {
    JsonGenerator json = new JsonFactory().createGenerator(out);
    json.setPrettyPrinter(
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")));
    json.writeStartArray();
    for (List<@Nullable Object> row : report.rows()) {
      json.writeStartObject();
      for (int i = 0; i < row.size(); i++) {
        ReportColumn column = report.columns().get(i);
        Object value = row.get(i);
        json.writeFieldName(column.name());
        if (value == null) {
          json.writeNull();
        } else if (column.content().isNumber()) {
          json.writeNumber(exact(column.content(), value));
        } else {
          json.writeString(value.toString());
        }
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeRaw('\n');
    json.flush();
  }

  private static String exact(Content content, Object value) {
    return switch (content) {
      case CREDITS -> Credits.exact((Long) value);
      case MONEY -> plain(((Money) value).amount());
      case PERCENT, DECIMAL -> plain((BigDecimal) value);
      case DURATION -> plain(BigDecimal.valueOf((Long) value, 3));
      case LABEL, WORD, SENTENCE, CODE, TIME, COUNT, BYTES -> value.toString();
    };
  }
}
