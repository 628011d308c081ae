package dev.snowfence.connectors.labels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.events.Labels;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmailLabelsTest {
  private LabelReader reader = new LabelReader(LabelKeys.DEFAULT);

  private StatementLabels read(String tag, String text) {
    return reader.read(new QueryMetadata(tag, text, "SELECT", "BO@DEPOT.ORG", null, null, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {"owner": "ana@example.com", "job": "a"} # {"owner": "[email]", "job": "a"}
          {"by": {"to": ["Ana <ana.o'neil+x@eu.example.com>"]}} # {"by": {"to": ["Ana <[email]>"]}}
          {"ana@example.com": 1} # {"[email]": 1}
          {"by": "ana\\u00e9\\u0040example.com"} # {"by": "[email]"}
          {"by": "ana@example.com", "cut # {"by": "[email]", "cut
          {"own_tag": "for ana@example.com"} # for [email]
          team=ana@example.com;dag=ana@example.com;run_id=ana@example.com # team=[email];dag=[email]
          url=/r?by=ana%40example%2Ecom&cc=ana%2540example.com # url=/r?by=[email]&cc=[email]
          File "/Users/anaïs@example.com/job.py" # File "/Users/[email]/job.py"
          ana@example.com #
          """)
  void anAddressInATagIsKeptNowhere(String written, String tag) {
    StatementLabels labelled = read(written, "select 1");

    assertThat(labelled.labels().getTag()).isEqualTo(tag);
    assertThat(labelled.labels().getUser()).isEqualTo("BO@DEPOT.ORG");
    assertThat(labelled.toString()).doesNotContain("ana", "example");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders@prod", "@data-team", "loader@1.2.3", "copy from @stage.files"})
  void anAtSignAloneMakesNoAddress(String tag) {
    assertThat(read(tag, "").labels().getWorkload()).isEqualTo("tag:" + tag);
  }

  @Test
  void aKeyThatTheConfigurationNamesKeepsItsAddress() {
    reader =
        new LabelReader(
            new LabelKeys(
                Map.of(LabelKey.DASHBOARD, List.of("Inbox")),
                List.of("Owner", "user_email"),
                List.of(),
                null));

    Labels labels =
        read(
                "user_email=cy@example.com;inbox=di@example.com;dag=ed@example.com",
                "select 1 /* {\"node_meta\": {\"owner\": \"ana@example.com\"}} */")
            .labels();

    assertThat(labels.getExtra())
        .isEqualTo(Map.of("Owner", "ana@example.com", "user_email", "cy@example.com"));
    assertThat(labels)
        .extracting(Labels::getDashboard, Labels::getDag, Labels::getTag)
        .containsExactly("di@example.com", null, "inbox=[email];dag=[email]");
  }
}
