package dev.snowfence.reporting.compare;

import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.dbt.DbtResult;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.OutputFormat;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtRunComparisonTest {
  private static final BigDecimal LIMIT = BigDecimal.TEN;

  private DatabaseFixture fixture;
  private final List<DbtResult> results = new ArrayList<>();

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.price("2026-01-01", "3", "USD");
    fixture.query("ETL", "2026-03-01T02:00Z", model("orders").setTarget("prod"), 10);
  }

  private void build(String name, double credits) {
    fixture.query("CI", "2026-03-02T02:00Z", model(name).setTarget("ci"), credits);
    results.add(new DbtResult(name, true, fixture.lastQuery().getQuery().getQueryId()));
  }

  private DbtRunComparison against(String target) {
    return DbtRunComparison.of(
        fixture.stored(), fixture.terms(), results, List.of("target=" + target));
  }

  private String markdown() {
    StringWriter text = new StringWriter();
    OutputFormat.MARKDOWN.print(
        against("prod").report(), new PrintWriter(text), new PrintWriter(text), 80);
    return text.toString();
  }

  @Test
  void eachModelIsSetAgainstProductionAndNotAnotherPullRequest() {
    fixture.query("CI", "2026-03-02T03:00Z", model("orders").setTarget("ci"), 99);
    build("orders", 12);
    build("fresh", 1);

    assertThat(markdown())
        .contains(
            "| `orders` | 10.00 | 12.00 | 20.0% | 730.00 | 2,190.00 USD | 1 | compared |",
            "| `fresh` |  | 1.00 |  |  |  | 0 | no baseline |");
    assertThat(against("prod").judge(LIMIT)).isEqualTo(CostGate.Verdict.EXCEEDED);
    assertThat(against("prod").judge(new BigDecimal(20))).isEqualTo(CostGate.Verdict.PASSED);
    assertThat(against("prdo").judge(LIMIT)).isEqualTo(CostGate.Verdict.UNDECIDED);
  }

  @Test
  void aModelWithoutFiguresIsListedAndKeepsTheGateFromPassing() {
    build("orders", 0);
    results.add(new DbtResult("a", false, null));
    results.add(new DbtResult("b", true, null));
    results.add(new DbtResult("c", true, "later"));

    assertThat(lines(against("prod").report(), "model", "status"))
        .containsExactly("a|failed", "b|no query id", "c|not stored", "orders|incomplete");
    assertThat(against("prod").judge(LIMIT)).isEqualTo(CostGate.Verdict.UNDECIDED);
  }

  @Test
  void aRunThatBuiltNothingPasses() {
    assertThat(markdown()).isEqualTo("dbt ran 0 models.\n\n");
    assertThat(against("prod").judge(LIMIT)).isEqualTo(CostGate.Verdict.PASSED);
  }

  @Test
  void usersTextStaysText() {
    build("a`|@ana\n<img> [x](y)\\", 1);
    fixture.notice("Ask @ana: #12 www.example.com deadbeef *b* :x:");

    assertThat(markdown())
        .contains(
            "| `a`&#96;&#124;`@ana <img> [x](y)\\` |",
            "Ask `@ana:` `#12` `www.example.com` `deadbeef` `*b*` `:x:`");
  }

  @Test
  void aLongCommentKeepsTheLargestRisesAndFitsGitHub() {
    IntStream.range(0, 1000)
        .forEach(i -> results.add(new DbtResult("\u00e9".repeat(60) + i, false, null)));
    build("\u00ff", 1);

    assertThat(markdown().getBytes(UTF_8).length).isBetween(60_000, 65_536);
    assertThat(markdown())
        .contains("`\u00ff`", "dbt ran 1,001 models.", "Left out, to fit in a comment");
  }
}
