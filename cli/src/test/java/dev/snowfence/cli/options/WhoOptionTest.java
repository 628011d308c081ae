package dev.snowfence.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.Terminal;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhoOptionTest {
  @ParameterizedTest
  @ValueSource(strings = {"silence end s1", "expect withdraw e1", "close 2026-02"})
  void nothingIsRecordedWithoutAName(String command, @TempDir Path folder) {
    Terminal.Result result = Terminal.in(folder).run((Object[]) (command + " --who=").split(" "));

    assertThat(result.err()).contains("--who must be some text");
    assertThat(folder).isEmptyDirectory();
  }
}
