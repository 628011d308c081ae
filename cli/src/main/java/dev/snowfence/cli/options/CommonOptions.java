package dev.snowfence.cli.options;

import com.google.common.primitives.Ints;
import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.print.ShellQuoting;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.logging.LogSetup;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.yaml.ValueType;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that every command takes. */
public final class CommonOptions {
  public static final String VERBOSE = "--verbose";

  /** Puts an option after the command's own, where those are not sorted by name. */
  static final int LAST = 1;

  private static final int USUAL_WIDTH = 120;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = LAST,
      description = "The configuration. Default: snowfence.yaml, if there is one.")
  public @Nullable Path config;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      order = LAST,
      description = "The data folder. Default: the configuration's data_dir, or snowfence-data.")
  public @Nullable Path dataDir;

  @Mixin HelpOption help = new HelpOption();

  @Option(
      names = VERBOSE,
      order = LAST,
      description = "Log more, and show a failure's stack trace.")
  void verbose(boolean on) {
    if (on) {
      LogSetup.verbose();
    }
  }

  public Configuration configuration() {
    return config == null ? Configuration.usual() : Configuration.read(config);
  }

  public DataFolder folder(Configuration configuration) {
    DataFolder configured = configuration.folder();
    DataFolder folder = dataDir == null ? configured : new DataFolder(dataDir, configured.server());
    folder.makePrivate();
    return folder;
  }

  /** Joins the topics that a service uses. */
  public Installation openInstallation() throws IOException, InterruptedException {
    return openInstallation(configuration());
  }

  public Installation openInstallation(Configuration configuration)
      throws IOException, InterruptedException {
    return new Installation(
        usedFolder(configuration), configuration.kafka(), FolderPurpose.NOTHING_NEW);
  }

  /** In a wrong folder, new topics would hide the mistake. */
  public DataFolder usedFolder(Configuration configuration) {
    DataFolder folder = folder(configuration);
    if (configuration.kafka().isEmbedded() && !folder.holdsRealData() && !folder.holdsDemo()) {
      throw new UserError(
          "Snowfence has no data in %s. Give the --config or --data-dir that the service runs with."
              .formatted(folder.path()));
    }
    return folder;
  }

  /** A mistake in the command line, which is shown with a pointer to the help. */
  public ParameterException misuse(String problem) {
    return new ParameterException(command.commandLine(), problem);
  }

  public <T> T read(String option, String text, ValueType<T> kind) {
    return kind.parse(text).orElseThrow(() -> misuse(option + " must be " + kind.expected() + "."));
  }

  public PrintWriter out() {
    return command.commandLine().getOut();
  }

  public PrintWriter err() {
    return command.commandLine().getErr();
  }

  /** The terminal's width, which the launcher finds out. */
  public int width() {
    Integer columns = Ints.tryParse(System.getenv().getOrDefault("COLUMNS", ""));
    return columns == null || columns <= 0 ? USUAL_WIDTH : columns;
  }

  /** Says what to run next on the same data, ready to paste into a shell. */
  public void suggest(String... commands) {
    String program = System.getProperty("snowfence.command", "snowfence");
    String options = option("--config", config) + option("--data-dir", dataDir);
    out().println();
    out().println("Next:");
    for (String next : commands) {
      out().println("  " + program + " " + next + options);
    }
  }

  private static String option(String name, @Nullable Path path) {
    return path == null ? "" : " " + name + " " + ShellQuoting.word(path.toString());
  }
}
