package dev.snowfence.service.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Sets Logback up, in code because reading its XML would slow the start of every command. */
public final class LogSetup extends ContextAwareBase implements Configurator {
  private static final String OURS = "dev.snowfence";

  /** A name from a user's data must neither steer the terminal nor start a line. */
  private static final String LINE =
      "%d{yyyy-MM-dd'T'HH:mm:ssXXX} %level %logger{0} - %replace(%msg){'\\p{Cc}', ' '}%n";

  private static final List<String> SILENT =
      List.of(
          // On a busy machine the embedded broker calls these errors, though clients just try
          // again.
          "kafka.server.ReplicaManager",
          "kafka.server.ControllerApis",
          "org.apache.kafka.controller.ReplicationControlManager",
          // Their failures reach Snowfence, which tells them with a remedy and without secrets.
          "org.apache.kafka.clients.consumer.internals.CompletedFetch",
          "io.javalin.Javalin",
          "net.snowflake");

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    // Kafka warns of much that it then handles. What it cannot handle comes as an exception.
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.ERROR);
    loggers.getLogger(OURS).setLevel(Level.INFO);
    SILENT.forEach(name -> loggers.getLogger(name).setLevel(Level.OFF));
    PatternLayoutEncoder text = new PatternLayoutEncoder();
    text.setPattern(LINE);
    text.setCharset(UTF_8);
    writeAs(text, loggers);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  public static void verbose() {
    loggers().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
    loggers().getLogger(OURS).setLevel(Level.DEBUG);
  }

  /** Leaves out progress, unless {@link #verbose} has asked for more. */
  public static void quiet() {
    Logger ours = loggers().getLogger(OURS);
    if (!ours.isDebugEnabled()) {
      ours.setLevel(Level.WARN);
    }
  }

  public static void json() {
    JsonEncoder json = new JsonEncoder();
    json.setWithFormattedMessage(true);
    json.setWithMessage(false);
    json.setWithArguments(false);
    json.setWithContext(false);
    json.setWithMDC(false);
    json.setWithNanoseconds(false);
    json.setWithSequenceNumber(false);
    writeAs(json, loggers());
  }

  private static void writeAs(Encoder<ILoggingEvent> encoder, LoggerContext loggers) {
    encoder.setContext(loggers);
    encoder.start();
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(loggers);
    console.setTarget("System.err");
    console.setEncoder(encoder);
    console.start();
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(console);
  }

  private static LoggerContext loggers() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }
}
