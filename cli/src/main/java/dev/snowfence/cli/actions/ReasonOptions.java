package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.topics.RecordKeys;
import java.util.UUID;
import picocli.CommandLine.Option;

/** Who asks for a silence or an expectation, and why. */
final class ReasonOptions {
  static final ValueType<String> WORDS =
      ValueType.TEXT.where("some text, of up to 2000 characters", text -> text.length() <= 2000);

  @Option(names = "--why", required = true, paramLabel = "TEXT", description = "The reason.")
  String why = "";

  @Option(names = "--who", paramLabel = "NAME", description = "Default: your login name.")
  String who = System.getProperty("user.name", "");

  static String newId() {
    return RecordKeys.digest(UUID.randomUUID()).substring(0, 12);
  }

  String who(CommonOptions common) {
    return common.read("--who", who, WORDS);
  }

  String why(CommonOptions common) {
    return common.read("--why", why, WORDS);
  }
}
