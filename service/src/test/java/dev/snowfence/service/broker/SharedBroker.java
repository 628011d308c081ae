package dev.snowfence.service.broker;

import static dev.snowfence.kafka.KafkaFutures.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicSetup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.slf4j.LoggerFactory;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * One real broker for all tests of a process: in a container where Docker is present, and else
 * embedded. Under {@code @ExtendWith(SharedBroker.class)}, each {@link KafkaCluster} parameter has
 * a prefix of its own, and Snowfence's topics ready under it.
 */
public final class SharedBroker implements ParameterResolver {
  private static final AtomicInteger CLUSTERS = new AtomicInteger();

  /** Its data need not outlast a crash, and a busy machine must not make it seem dead. */
  private static final ImmutableMap<String, String> SETTINGS =
      ImmutableMap.of(
          "log.flush.interval.messages", Long.toString(Long.MAX_VALUE),
          "broker.session.timeout.ms", "60000",
          "metric.reporters", "");

  /** A new topic or transactional id refuses a client's first request, so it retries promptly. */
  private static final ImmutableMap<String, String> CLIENT_SETTINGS =
      ImmutableMap.of("retry.backoff.ms", "10", "metric.reporters", "");

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == KafkaCluster.class;
  }

  @Override
  public KafkaCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Running running =
        context
            .getStore(
                ExtensionContext.StoreScope.LAUNCHER_SESSION,
                ExtensionContext.Namespace.create(SharedBroker.class))
            .getOrComputeIfAbsent(Running.class, key -> Running.start(), Running.class);
    KafkaCluster cluster =
        new KafkaCluster(
                Map.of("bootstrap.servers", running.address()),
                "test" + CLUSTERS.incrementAndGet() + ".")
            .with(CLIENT_SETTINGS);
    TopicSetup.DEFAULT.prepare(cluster);
    return cluster;
  }

  /** Returns once the broker knows, which is some time after the controller has answered. */
  public static void deleteTopics(KafkaCluster cluster, List<String> names) {
    try (Admin admin = cluster.admin()) {
      await(admin.deleteTopics(names).all());
      while (!Collections.disjoint(await(admin.listTopics().names()), names)) {
        Thread.onSpinWait();
      }
    }
  }

  private record Running(String address, AutoCloseable broker) implements AutoCloseable {
    static Running start() {
      // Testcontainers logs an error when it finds no Docker, which is no error here.
      ((Logger) LoggerFactory.getLogger("org.testcontainers.dockerclient")).setLevel(Level.OFF);
      DockerClientFactory docker = DockerClientFactory.instance();
      // Another machine's loopback could not be reached.
      return docker.isDockerAvailable() && docker.dockerHostIpAddress().equals("localhost")
          ? inContainer()
          : embedded();
    }

    static Running inContainer() {
      PortBinding loopback =
          new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(9092));
      KafkaContainer kafka =
          new KafkaContainer("apache/kafka:4.1.0")
              .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
              .withEnv("KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS", "1")
              .withCreateContainerCmdModifier(
                  create -> create.getHostConfig().withPortBindings(loopback));
      kafka.start();
      return new Running(kafka.getBootstrapServers(), kafka);
    }

    static Running embedded() {
      try {
        Path directory = Files.createTempDirectory("snowfence-broker");
        int port = EmbeddedBroker.freePort(0);
        EmbeddedBroker broker = EmbeddedBroker.start(directory, port, SETTINGS);
        return new Running(
            EmbeddedBroker.address(port),
            () -> {
              broker.close();
              MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            });
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws Exception {
      broker.close();
    }
  }
}
