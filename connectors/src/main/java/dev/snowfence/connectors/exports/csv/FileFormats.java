package dev.snowfence.connectors.exports.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Knows the formats that are mistaken for an export by their first bytes, whatever their names. */
public final class FileFormats {
  private static final int FIRST_BYTES = 4_096;
  private static final String SAVE =
      "save each sheet as CSV UTF-8, or better, download the result from Snowflake as CSV";
  private static final String UNPACK = "unpack it, and import what it holds";
  private static final String UNLOAD =
      "export it again as CSV: COPY INTO takes FILE_FORMAT = (TYPE = CSV) HEADER = TRUE";
  private static final String PRINT =
      "export it again as CSV: snow sql takes --format CSV, and SnowSQL -o output_format=csv";

  /** A byte order mark, SnowSQL's banner and space. In UTF-16 every other byte is zero. */
  private static final String TEXT =
      "(\\xef\\xbb\\xbf|\\xff\\xfe|\\xfe\\xff)?(\\* SnowSQL .*?!help)?[\\s\\x00]*+";

  private static final Pattern JSON_OBJECT = Pattern.compile(TEXT + "\\{");

  private record Format(Pattern start, String name, String remedy) {
    Format(String start, String name, String remedy) {
      this(Pattern.compile(start, Pattern.DOTALL), name, remedy);
    }
  }

  private static final List<Format> FORMATS =
      List.of(
          new Format(
              "PK\\x03\\x04.*(\\[Content_Types]|_rels/|docProps/|xl/work|opendocument\\.spread|Index/Doc)",
              "a spreadsheet",
              SAVE),
          new Format("\\xd0\\xcf\\x11\\xe0", "a spreadsheet", SAVE),
          new Format("PK(\\x03\\x04|\\x05\\x06)", "a zip archive", UNPACK),
          new Format(".{257}ustar[\\x00 ][0 ][0\\x00]", "a tar archive", UNPACK),
          new Format("7z\\xbc\\xaf|Rar!\\x1a", "an archive", UNPACK),
          new Format("BZh\\d1AY", "compressed with bzip2", UNPACK),
          new Format("\\xfd7zXZ", "compressed with xz", UNPACK),
          new Format("\\x28\\xb5\\x2f\\xfd", "compressed with Zstandard", UNPACK),
          new Format("\\x1f\\x8b", "compressed twice", UNPACK),
          new Format("PAR1", "a Parquet file", UNLOAD),
          new Format("%PDF-", "a PDF file", PRINT),
          new Format(
              TEXT + "(\\{[\\s\\x00]*\"|\\[[\\s\\x00]*[\\[{\"\\]])",
              "a JSON file but no dbt manifest",
              PRINT),
          new Format(TEXT + "(?i)<(\\?xml|!doctype|html|table)", "an HTML or XML file", PRINT));

  private FileFormats() {}

  /** Continues a sentence that begins with the file. Nothing for a file that may be CSV. */
  public static Optional<String> whyNotRead(Path file) {
    String start = start(file);
    return FORMATS.stream()
        .filter(format -> format.start.matcher(start).lookingAt())
        .findFirst()
        .map(
            format ->
                "is %s, and only CSV or TSV is read, plain or gzip; %s"
                    .formatted(format.name, format.remedy));
  }

  public static boolean isJsonObject(Path file) {
    return JSON_OBJECT.matcher(start(file)).lookingAt();
  }

  private static String start(Path file) {
    try (FileBytes bytes = new FileBytes(file)) {
      return new String(bytes.readNBytes(FIRST_BYTES), ISO_8859_1);
    } catch (IOException e) {
      return ""; // Reading will meet it again, and report it after the rows before it.
    }
  }
}
