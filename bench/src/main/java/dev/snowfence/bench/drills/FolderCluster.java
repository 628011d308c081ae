package dev.snowfence.bench.drills;

import com.google.common.collect.Maps;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.common.utils.Utils;

/** Reaches a data folder's embedded broker as its owner's consumers do. */
public final class FolderCluster {
  private FolderCluster() {}

  public static KafkaCluster of(Path folder) throws IOException {
    Path file = new DataFolder(folder, Optional.empty()).brokerFiles().clientConfiguration();
    Properties settings = Utils.loadProps(file.toString());
    return new KafkaCluster(Maps.fromProperties(settings), Topics.DEFAULT_PREFIX);
  }
}
