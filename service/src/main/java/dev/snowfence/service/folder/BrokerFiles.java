package dev.snowfence.service.folder;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import dev.snowfence.service.broker.BrokerLogin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The files of a data folder that say where its broker is, and how to sign in to it. */
public record BrokerFiles(Path folder) {
  private static final String ADDRESS = "broker.address";
  private static final String PASSWORD = "broker.password";
  private static final String JAVA_CLIENT = "client.properties";
  private static final String KCAT = "kcat.conf";
  private static final String HEADER = "# Snowfence writes this at each start.";

  /** A client file goes by its first line, as a Kafka user may well have one of that name. */
  boolean includes(Path file) {
    return among(file, ADDRESS, PASSWORD) || (among(file, JAVA_CLIENT, KCAT) && hasHeader(file));
  }

  private boolean among(Path file, String... names) {
    return Stream.of(names).map(folder::resolve).anyMatch(file::equals);
  }

  private static boolean hasHeader(Path file) {
    try (InputStream text = Files.newInputStream(file)) {
      return HEADER.equals(new String(text.readNBytes(HEADER.length()), US_ASCII));
    } catch (IOException e) {
      return false;
    }
  }

  /** The settings with which Kafka's tools reach the embedded broker. */
  public Path clientConfiguration() {
    return folder.resolve(JAVA_CLIENT);
  }

  Optional<Integer> port() throws IOException {
    return Optional.of(HostAndPort.fromString(read(ADDRESS)))
        .filter(HostAndPort::hasPort)
        .map(HostAndPort::getPort);
  }

  Optional<BrokerLogin> login() throws IOException {
    return BrokerLogin.parse(read(PASSWORD));
  }

  /** The address comes last, so whoever waits for it finds the others. */
  public void write(String address, BrokerLogin login) throws IOException {
    OwnerOnly.write(folder.resolve(PASSWORD), login.password() + "\n");
    writeClient(JAVA_CLIENT, address, login.clientSettings());
    writeClient(KCAT, address, login.kcatSettings());
    OwnerOnly.write(folder.resolve(ADDRESS), address + "\n");
  }

  /** With none of the escapes of {@code Properties.store}, which only Java would undo. */
  private void writeClient(String name, String address, Map<String, String> login)
      throws IOException {
    Path file = folder.resolve(name);
    if (Files.exists(file) && !hasHeader(file)) {
      LoggerFactory.getLogger(BrokerFiles.class)
          .warn(
              "{} is not Snowfence's. Move it to get the embedded broker's settings there.", file);
      return;
    }
    OwnerOnly.write(
        file,
        """
        %s Whoever has it can approve and command actions.
        bootstrap.servers=%s
        isolation.level=read_committed
        """
                .formatted(HEADER, address)
            + login.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
                .collect(joining()));
  }

  private String read(String name) throws IOException {
    Path file = folder.resolve(name);
    return Files.exists(file) ? new String(Files.readAllBytes(file), US_ASCII).strip() : "";
  }
}
