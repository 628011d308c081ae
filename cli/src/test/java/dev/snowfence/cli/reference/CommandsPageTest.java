package dev.snowfence.cli.reference;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.Snowfence;
import dev.snowfence.cli.options.CommonOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates the end of docs/commands.md from picocli. -Ddocs.update=true rewrites the page. */
class CommandsPageTest {
  private static final String MARKER =
      "<!-- CommandsPageTest generates the rest of this page. See CONTRIBUTING.md. -->\n";
  private static final CommandSpec COMMON = CommandSpec.forAnnotatedObject(new CommonOptions());

  @Test
  void thePageHasEveryCommandAndOptionAsItsHelpDescribesThem() throws IOException {
    String page = ManualPage.read("commands.md").text();
    assertThat(page).contains(MARKER);
    String expected = page.substring(0, page.indexOf(MARKER)) + MARKER + generate();
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(ManualPage.path("commands.md"), expected);
    }

    assertThat(ManualPage.read("commands.md").text())
        .as("docs/commands.md, which this test rewrites when given -Ddocs.update=true")
        .isEqualTo(expected);
  }

  private static String generate() {
    return "\n## Common options\n"
        + table(COMMON.args())
        + below(new CommandLine(new Snowfence()).getCommandSpec())
            .map(CommandsPageTest::section)
            .collect(joining());
  }

  private static Stream<CommandSpec> below(CommandSpec parent) {
    return parent.subcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .filter(command -> !command.helpCommand())
        .flatMap(command -> Stream.concat(Stream.of(command), below(command)));
  }

  private static String section(CommandSpec command) {
    String name = command.qualifiedName().replaceFirst("snowfence ", "");
    String examples =
        String.join("%n", command.usageMessage().footer())
            .formatted()
            .lines()
            .filter(line -> line.startsWith("  snowfence "))
            .map(line -> line.strip() + "\n")
            .collect(joining());
    List<ArgSpec> own =
        Stream.<ArgSpec>concat(
                command.positionalParameters().stream(),
                command.options().stream().sorted(comparingInt(OptionSpec::order)))
            .filter(argument -> !isCommon(argument))
            .toList();
    return "\n%s `%s`\n\n%s\n"
            .formatted(
                name.contains(" ") ? "###" : "##",
                name,
                markdown(command.usageMessage().description()))
        + (examples.isEmpty() ? "" : "\n```sh\n" + examples + "```\n")
        + (own.isEmpty() ? "" : table(own));
  }

  private static boolean isCommon(ArgSpec argument) {
    return argument instanceof OptionSpec option
        && COMMON.findOption(option.longestName()) != null
        && row(option).equals(row(COMMON.findOption(option.longestName())));
  }

  private static String table(List<ArgSpec> arguments) {
    return "\n| Argument | Meaning |\n|---|---|\n"
        + arguments.stream().map(CommandsPageTest::row).collect(joining());
  }

  private static String row(ArgSpec argument) {
    String usage = argument.paramLabel() + (argument.splitRegex().isEmpty() ? "" : ",...");
    if (argument.arity().min() == 0) {
      usage = "[" + usage + "]";
    }
    if (argument instanceof OptionSpec option) {
      usage = String.join(", ", option.names()) + (option.arity().max() == 0 ? "" : " " + usage);
    }
    boolean required = argument.isOption() && argument.required() && argument.group() == null;
    return "| `%s`%s | %s |\n"
        .formatted(
            usage,
            required ? " (required)" : "",
            markdown(argument.description()).replace("|", "\\|"));
  }

  private static String markdown(String[] lines) {
    return String.join(" ", lines).formatted().replaceAll("\\s+", " ").replaceAll("[*<]", "\\\\$0");
  }
}
