package dev.snowfence.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.UsageEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;

class AvroSerdeTest {
  @Test
  void itWritesTheBytesThatAvroDoes() throws IOException {
    AvroSerde<UsageEvent> serde = new AvroSerde<>(UsageEvent.class);
    BinaryMessageEncoder<Object> avro =
        new BinaryMessageEncoder<>(GenericData.get(), serde.schema());

    for (Object random : new RandomData(serde.schema(), 300, 7L)) {
      UsageEvent event = serde.decode(avro.encode(random).array());

      assertThat(ByteBuffer.wrap(serde.encode(event))).isEqualTo(event.toByteBuffer());
    }
  }
}
