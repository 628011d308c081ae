package dev.snowfence.cli.manual;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.snowfence.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Follows a guide's code blocks in one folder, as a reader would.
 *
 * <ul>
 *   <li>{@code console}: each command is run, and must print what is shown. "…" stands for any
 *       text.
 *   <li>{@code yaml snowfence.yaml} is added to the configuration, and {@code diff} changes a line.
 * </ul>
 */
final class GuideRunner {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  /** Ids differ from run to run. A command gets the latest of its kind that was printed. */
  private static final List<Pattern> IDS =
      List.of(
          Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
          Pattern.compile("(?<![-\\w])(?<!Silence |Expectation |withdraw )\\p{XDigit}{12}\\b"),
          Pattern.compile("(?<=Expectation |withdraw )\\p{XDigit}{12}\\b"));

  enum Figures {
    EXACT,
    /** On the real clock, times and amounts differ from those shown. */
    ANY
  }

  private final Path folder;
  private final Figures figures;
  private final Map<Pattern, String> latestIds = new HashMap<>();

  GuideRunner(Path folder, Figures figures) {
    this.folder = folder;
    this.figures = figures;
  }

  /** Splits a command line as a shell would, less the program's name. */
  static List<String> arguments(String command) {
    return WORD.matcher(command)
        .results()
        .skip(1)
        .map(word -> requireNonNullElse(word.group(1), word.group()))
        .toList();
  }

  Terminal terminal() {
    return new Terminal(List.of("--config", configuration().toString()));
  }

  void follow(String guide) throws IOException {
    for (MarkdownFile.CodeBlock block : MarkdownFile.guide(guide).blocks()) {
      follow(block);
    }
  }

  void follow(MarkdownFile.CodeBlock block) throws IOException {
    switch (block.kind()) {
      case "console" -> runAll(block.text());
      case "yaml snowfence.yaml" -> configure(block.text());
      case "diff" -> change(block.text().lines().map(line -> line.substring(1)).toList());
      default -> {}
    }
  }

  void configure(String yaml) throws IOException {
    assertThat(yaml).as("Would reach a real service").doesNotContain("myorg", "pagerduty");
    Files.writeString(configuration(), yaml, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private void change(List<String> beforeAndAfter) throws IOException {
    String yaml = Files.readString(configuration());
    assertThat(yaml).contains(beforeAndAfter.get(0));
    Files.writeString(configuration(), yaml.replace(beforeAndAfter.get(0), beforeAndAfter.get(1)));
  }

  private void runAll(String session) {
    List<String> steps = Splitter.onPattern("(?m)^\\$ ").omitEmptyStrings().splitToList(session);
    for (int i = 0; i < steps.size(); i++) {
      List<String> step = Splitter.on('\n').limit(2).splitToList(steps.get(i));
      int status = 0;
      if (i + 1 < steps.size() && steps.get(i + 1).startsWith("echo $?\n")) {
        status = Integer.parseInt(steps.get(++i).replace("echo $?", "").strip());
      }
      run(step.get(0), step.get(1), status);
    }
  }

  private void run(String shownCommand, String shownOutput, int status) {
    String command = shownCommand;
    for (Map.Entry<Pattern, String> id : latestIds.entrySet()) {
      command = id.getKey().matcher(command).replaceAll(id.getValue());
    }
    Object[] arguments =
        arguments(command).stream()
            .map(word -> word.equals("exports") ? folder.resolve(word) : word)
            .toArray();
    // What init writes names a real host, so no other command may see it.
    Path where = arguments[0].equals("init") ? folder.resolve("init") : folder;

    Terminal.Result result = new GuideRunner(where, figures).terminal().run(arguments);

    String printed = (result.out() + result.err()).replace(where + "/", "");
    String told = "%s printed:%n%s".formatted(command, printed);
    assertThat(result.status()).as(told).isEqualTo(status);
    assertThat(comparable(printed))
        .as(told)
        .containsSubsequence(
            Splitter.on('…').trimResults().omitEmptyStrings().split(comparable(shownOutput)));
    for (Pattern id : IDS) {
      id.matcher(printed).results().findFirst().ifPresent(it -> latestIds.put(id, it.group()));
    }
  }

  private String comparable(String output) {
    String text =
        output.replaceAll("\\b\\p{XDigit}{12}\\b|\\b\\p{XDigit}{8}(-\\p{XDigit}{4}){3}", "ID");
    if (figures == Figures.ANY) {
      text = text.replaceAll("\\d+([.,]\\d+)*", "0");
    }
    return text.replaceAll("-+", "-").replaceAll("\\s+", " ");
  }

  private Path configuration() {
    return folder.resolve("snowfence.yaml");
  }
}
