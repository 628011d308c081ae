package dev.snowfence.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.AutoSuspendSetting;
import dev.snowfence.events.Origin;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

class WarehouseStatesTest implements Publisher {
  private final WarehouseStates states = new WarehouseStates(new InMemoryStateTables(), this);
  private final List<WarehouseState> published = new ArrayList<>();

  @Override
  public <V extends SpecificRecord> void publish(Topic<V> topic, String key, V value) {
    published.add((WarehouseState) value);
  }

  private void show(int second, String state, Long autoSuspend) {
    states.add(
        new ScopeKey("default", "ETL"),
        new Origin(Writer.POLLER, "poll", 0, Instant.ofEpochSecond(second), true, false),
        WarehouseRow.newBuilder().setState(state).setAutoSuspendSeconds(autoSuspend).build());
  }

  private List<AutoSuspendSetting> history() {
    return published.get(published.size() - 1).getAutoSuspendHistory();
  }

  @Test
  void eachNewAutoSuspendIsKeptWithTheTimeItWasFirstShown() {
    show(1, "STARTED", 600L);
    show(2, "SUSPENDED", 600L);
    show(3, "GONE", null);
    show(4, "STARTED", 60L);
    show(5, "STARTED", null);

    assertThat(history())
        .extracting(setting -> setting.getSince().getEpochSecond() + ": " + setting.getSeconds())
        .containsExactly("1: 600", "4: 60", "5: null");
  }

  @Test
  void onlyTheLastHundredAreKept() {
    for (int i = 1; i <= 150; i++) {
      show(i, "STARTED", 60L + i);
    }

    assertThat(history())
        .hasSize(100)
        .first()
        .extracting(AutoSuspendSetting::getSeconds)
        .isEqualTo(111L);
  }
}
