package dev.snowfence.cli.options;

import picocli.CommandLine.Option;

/** The option that even a command with only subcommands takes. */
public final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = CommonOptions.LAST,
      description = "Show this help.")
  boolean help;
}
