package dev.snowfence.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import dev.snowfence.secrets.BadSecretException;
import dev.snowfence.secrets.Secret;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.kafka.common.errors.InterruptException;

/**
 * The calls that Snowfence needs of Confluent's API. A schema or id is kept, and a failure is not.
 */
public final class SchemaRegistry {
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int TIMEOUT_SECONDS = 10;
  private static final int LONGEST_ANSWER_MB = 8;
  private static final ObjectMapper JSON = new ObjectMapper();

  // A redirect would hand the credentials to whoever it names.
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .build();

  private final RegistryAccess access;
  private final Map<String, Integer> ids = new ConcurrentHashMap<>();
  private final Map<Integer, Optional<Long>> fingerprints = new ConcurrentHashMap<>();

  private record Response(int status, String body) {}

  public SchemaRegistry(RegistryAccess access) {
    this.access = access;
  }

  /**
   * Tries the address and the credentials, and changes nothing. False if listing is forbidden, as
   * it may be to a user with every right on our own subjects.
   */
  public boolean listsSubjects() {
    String task = "list the subjects";
    Response response = send(request("/subjects"), task);
    if (response.status == 403) {
      return false;
    }
    if (!answer(response, task).isArray()) {
      throw notARegistry(task);
    }
    return true;
  }

  /** Registers the schema unless the subject has it. A process writes one schema to a subject. */
  int id(String subject, Schema schema) {
    return ids.computeIfAbsent(subject, unused -> register(subject, schema));
  }

  /** Empty if the id is of a schema that is not Avro. */
  Optional<Long> fingerprint(int id, String topic) {
    return fingerprints.computeIfAbsent(id, unused -> lookUp(id, topic));
  }

  private int register(String subject, Schema schema) {
    String task = "register the schema of " + subject;
    String body = JSON.createObjectNode().put("schema", schema.toString()).toString();
    Response response =
        send(
            request("/subjects/" + subject + "/versions")
                .header("Content-Type", MEDIA_TYPE)
                .POST(HttpRequest.BodyPublishers.ofString(body)),
            task);
    JsonNode id = answer(response, task).path("id");
    if (!id.isInt()) {
      throw notARegistry(task);
    }
    return id.intValue();
  }

  private Optional<Long> lookUp(int id, String topic) {
    String task = "read a record of %s with the schema id %d".formatted(topic, id);
    Response response = send(request("/schemas/ids/" + id), task);
    if (response.status == 404) { // A replica may be behind, or a backup on its way.
      throw failure(task, "does not know it. Restore it there, and reading goes on.", true);
    }
    JsonNode schema = answer(response, task).path("schema");
    if (!schema.isTextual()) {
      throw notARegistry(task);
    }
    try {
      return Optional.of(
          SchemaNormalization.parsingFingerprint64(new Schema.Parser().parse(schema.asText())));
    } catch (AvroRuntimeException e) {
      return Optional.empty();
    }
  }

  private HttpRequest.Builder request(String path) {
    String base = CharMatcher.is('/').trimTrailingFrom(access.url().toString());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path))
            .header("Accept", MEDIA_TYPE + ", application/json");
    Secret authorization = access.authorization();
    try {
      return authorization == null
          ? request
          : request.header("Authorization", authorization.reveal());
    } catch (BadSecretException e) {
      throw new RegistryException(e.getMessage(), false);
    } catch (IllegalArgumentException e) { // Its message quotes the header.
      throw new RegistryException(
          "kafka.schema_registry.token must hold the token alone, on one line.", false);
    }
  }

  /** A request's own timeout stops at the headers, and would let a body trickle for ever. */
  private Response send(HttpRequest.Builder request, String task) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<Void> overflow = new CompletableFuture<>();
    CompletableFuture<HttpResponse<Void>> exchange =
        HTTP.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                chunk -> {
                  chunk.filter(bytes -> !overflow.isDone()).ifPresent(body::writeBytes);
                  if (body.size() > LONGEST_ANSWER_MB << 20) {
                    overflow.complete(null);
                  }
                }));
    try {
      CompletableFuture.anyOf(exchange, overflow).get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      if (overflow.isDone()) {
        String what = "answers with over %d MB. Check kafka.schema_registry.url.";
        throw failure(task, what.formatted(LONGEST_ANSWER_MB), true);
      }
      return new Response(exchange.get().statusCode(), body.toString(UTF_8));
    } catch (ExecutionException | TimeoutException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw failure(
          task, "does not answer (%s).".formatted(cause.getClass().getSimpleName()), true);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      exchange.cancel(true);
    }
  }

  /** A refusal's body is never told, because a proxy's page may echo the credentials. */
  private JsonNode answer(Response response, String task) {
    int status = response.status;
    if (status / 100 != 2) {
      boolean mayPass = status == 408 || status == 429 || status >= 500;
      String remedy = mayPass ? "" : " " + remedy(status);
      throw failure(task, "answers HTTP %d.%s".formatted(status, remedy), mayPass);
    }
    try {
      return JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw notARegistry(task);
    }
  }

  private static String remedy(int status) {
    return switch (status) {
      case 401, 403 ->
          "Check the credentials under kafka.schema_registry, and that they may read and write the subject.";
      case 409 ->
          "The subject holds a schema that is not compatible. If it is not Snowfence's, delete it or choose another kafka.prefix.";
      case 422 -> "Check that the subject's mode is READWRITE, and that it takes Avro.";
      default -> "Check that kafka.schema_registry.url is the root of Confluent's API.";
    };
  }

  /** A proxy's maintenance page looks the same as a wrong address. */
  private RegistryException notARegistry(String task) {
    return failure(task, "does not answer as one. Check kafka.schema_registry.url.", true);
  }

  private RegistryException failure(String task, String what, boolean mayPass) {
    return new RegistryException(
        "Cannot %s: the schema registry at %s %s".formatted(task, access.url(), what), mayPass);
  }
}
