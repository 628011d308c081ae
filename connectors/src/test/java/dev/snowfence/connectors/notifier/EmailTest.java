package dev.snowfence.connectors.notifier;

import static dev.snowfence.events.AlertEvent.OPENED;
import static dev.snowfence.events.AlertEvent.RESOLVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.receivers.DigestMessage;
import dev.snowfence.connectors.receivers.Email;
import dev.snowfence.connectors.receivers.MailServer;
import dev.snowfence.connectors.receivers.MailServer.Login;
import dev.snowfence.connectors.receivers.MailServer.Tls;
import dev.snowfence.secrets.Secret;
import jakarta.mail.Header;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.LocalDate;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;

/** Through a real SMTP server on loopback, whose certificate names only 127.0.0.1. */
class EmailTest extends NotifierFixture {
  private static final String PASSWORD = "s3cret";
  private static final Login LOGIN = new Login("snowfence", Secret.of(PASSWORD));

  private static SSLContext serverTls;
  private static Path certificate;

  private final List<MimeMessage> mails = new CopyOnWriteArrayList<>();
  private final List<String> mailboxes = new CopyOnWriteArrayList<>();
  private final List<String> passwords = new CopyOnWriteArrayList<>();
  private volatile int refusal;
  private SMTPServer server;

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String options = "-genkeypair -keyalg EC -dname CN=mail -ext san=ip:127.0.0.1 -keystore";
    ProcessBuilder command = new ProcessBuilder(keytool, "-storepass", PASSWORD);
    Collections.addAll(command.command(), options.split(" "));
    command.command().add(file.toString());
    assertThat(command.start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    serverTls = SSLContext.getInstance("TLS");
    serverTls.init(keys.getKeyManagers(), null, null);
    String encoded =
        Base64.getMimeEncoder().encodeToString(store.getCertificate("mykey").getEncoded());
    certificate =
        Files.writeString(
            folder.resolve("ca.pem"),
            "\uFEFF-----BEGIN CERTIFICATE-----\r\n"
                + encoded
                + "\r\n-----END CERTIFICATE-----\r\n");
  }

  private void serve(UnaryOperator<SMTPServer.Builder> options) {
    SMTPServer.Builder builder =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("mail")
            .insertReceivedHeaders(false)
            .messageHandlerFactory(context -> new Mailboxes())
            .authenticationHandlerFactory(
                new EasyAuthenticationHandlerFactory(
                    (user, password, context) -> {
                      passwords.add(password);
                      if (!user.equals(LOGIN.user()) || !password.equals(PASSWORD)) {
                        throw new LoginFailedException("Not " + password);
                      }
                    }));
    server = options.apply(builder).build();
    server.start();
  }

  private void serveStartTls() {
    serve(it -> it.requireTLS().startTlsSocketFactory(serverTls).requireAuth());
  }

  /** One mail's way through the server. */
  private final class Mailboxes implements MessageHandler {
    @Override
    public void from(String sender) {}

    @Override
    public void recipient(String address) throws RejectException {
      if (address.startsWith("gone@")) {
        throw new RejectException(553, "No such user");
      }
      mailboxes.add(address);
    }

    @Override
    public String data(InputStream data) throws IOException, RejectException {
      byte[] text = data.readAllBytes();
      if (refusal > 0) {
        throw new RejectException(refusal, "Not now");
      }
      try {
        mails.add(new MimeMessage(null, new ByteArrayInputStream(text)));
      } catch (MessagingException e) {
        throw new IOException(e);
      }
      return null;
    }

    @Override
    public void done() {}
  }

  @AfterEach
  void stopServer() {
    if (server != null) {
      server.stop();
    }
  }

  private Email email(String host, Tls tls, Path caFile, Login login, String... to) {
    return new Email(
        new MailServer(host, server.getPortAllocated(), tls, caFile, login),
        "snowfence@example.com",
        List.of(to));
  }

  private Email secure(String... to) {
    return email("127.0.0.1", Tls.STARTTLS, certificate, LOGIN, to);
  }

  /** The outcome of a page, and its detail. */
  private String page(Email email) {
    start(new RoutedReceiver("mail", email, List.of(), false));
    alert(OPENED, incident("i"));
    return deliveries().get(0).getOutcome() + " " + deliveries().get(0).getDetail();
  }

  private String header(int mail, String name) throws MessagingException {
    return mails.get(mail).getHeader(name, ",");
  }

  @Test
  void anIncidentsMessagesFormOneThreadOverStartTlsWithAPassword() throws Exception {
    serveStartTls();
    assertThat(page(secure("ana@example.com"))).isEqualTo("DELIVERED SMTP 250");
    pass("2s");
    alert(RESOLVED, incident("i"));
    pass("2s");
    alert(OPENED, incident("another"));

    assertThat(mails).hasSize(3);
    assertThat(mails.get(0).getSubject()).contains("Warning: orders on ETL");
    assertThat(mails.get(0).isMimeType("text/plain")).isTrue();
    assertThat((String) mails.get(0).getContent()).contains("Excess: 51 credits (153.00 USD)");
    assertThat(mails.get(1).getSubject()).contains("Resolved");
    assertThat(header(0, "References"))
        .matches("<[\\w.]+@example.com>")
        .isEqualTo(header(1, "References"))
        .isEqualTo(header(1, "In-Reply-To"))
        .isNotEqualTo(header(2, "References"));
    assertThat(header(0, "Message-ID")).isNotEqualTo(header(1, "Message-ID"));
  }

  @Test
  void aDigestGoesOverImplicitTls() throws Exception {
    serve(it -> it.serverSocketFactory(serverTls).requireAuth());
    Map<String, List<String>> sections = Map.of("Spend", List.of("This week: 3 €", "."));
    LocalDate monday = LocalDate.parse("2026-02-23");

    email("127.0.0.1", Tls.IMPLICIT, certificate, LOGIN, "ana@example.com")
        .prepare(new DigestMessage("d", "a", monday, "Week", sections, Optional.empty(), now))
        .send()
        .join();

    assertThat(((String) mails.get(0).getContent()).lines())
        .containsExactly("Spend", "- This week: 3 €", "- .");
  }

  @Test
  void aRelayWithoutTlsIsUsedOnlyOnRequest() {
    serve(it -> it);
    assertThat(page(secure("ana@example.com"))).startsWith("PENDING").contains("STARTTLS");
    assertThat(passwords).isEmpty();
    assertThat(mails).isEmpty();

    assertThat(page(email("127.0.0.1", Tls.NONE, null, null, "ana@example.com")))
        .startsWith("DELIVERED");
  }

  @Test
  void anUntrustedCertificateGetsNoPassword() {
    serveStartTls();
    assertThat(page(email("127.0.0.1", Tls.STARTTLS, null, LOGIN, "ana@example.com")))
        .startsWith("PENDING")
        .contains("certification path");
    assertThat(passwords).isEmpty();
  }

  @Test
  void aCertificateForAnotherHostGetsNoPassword() {
    serveStartTls();
    assertThat(page(email("localhost", Tls.STARTTLS, certificate, LOGIN, "ana@example.com")))
        .startsWith("PENDING")
        .contains("localhost");
    assertThat(passwords).isEmpty();
  }

  @Test
  void aWrongPasswordIsToldButNotShown() {
    serveStartTls();
    Login wrong = new Login("snowfence", Secret.of("hunter2"));
    assertThat(page(email("127.0.0.1", Tls.STARTTLS, certificate, wrong, "ana@example.com")))
        .isEqualTo("REJECTED SMTP 535. Check user and password");
  }

  @Test
  void aServerThatSaysLaterIsTriedAgain() {
    serveStartTls();
    refusal = 451;
    assertThat(page(secure("ana@example.com"))).isEqualTo("PENDING SMTP 451");
    refusal = 0;
    pass("2s");
    assertThat(outcomes()).containsExactly("OPENED DELIVERED");
  }

  @Test
  void anUnknownMailboxIsRejected() {
    serveStartTls();
    assertThat(page(secure("gone@example.com"))).isEqualTo("REJECTED SMTP 553");
  }

  @Test
  void anUnknownMailboxKeepsNoOtherFromItsMail() {
    serveStartTls();
    assertThat(page(secure("gone@example.com", "ana@example.com")))
        .isEqualTo("DELIVERED SMTP 250, but only for [ana@example.com]");
    assertThat(mailboxes).containsExactly("ana@example.com");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x\r\nBcc: eve@example.com\r\n\r\n.\r\n",
        "=?UTF-8?Q?=0D=0ABcc:_eve?= ",
        "表😀",
        "x"
      })
  void aTagAddsNoHeaderOrRecipient(String piece) throws Exception {
    serveStartTls();
    start(new RoutedReceiver("mail", secure("ana@example.com"), List.of(), false));
    String tag = piece.repeat(2000);
    alert(OPENED, incident("i").setCulprit(tag).setWarehouse(tag).setCause(tag));

    assertThat(mailboxes).containsExactly("ana@example.com");
    MimeMessage mail = mails.get(0);
    assertThat(Collections.list(mail.getAllHeaders()))
        .extracting(Header::getName)
        .containsExactlyInAnyOrder(
            "Date",
            "From",
            "To",
            "Message-ID",
            "In-Reply-To",
            "References",
            "Subject",
            "MIME-Version",
            "Content-Type",
            "Content-Transfer-Encoding",
            "Auto-Submitted");
    assertThat(mail.getSubject()).contains(piece.substring(0, 1)).doesNotContain("\r", "\n");
    assertThat(header(0, "Subject").lines()).allMatch(line -> line.length() < 990);
    assertThat((String) mail.getContent()).contains("Excess: 51 credits");
  }

  @Test
  void aCaFileWithNoCertificateIsNamedBeforeAnythingIsSent(@TempDir Path folder) throws Exception {
    serveStartTls();
    Path empty = Files.createFile(folder.resolve("empty.pem"));
    Email email = email("127.0.0.1", Tls.STARTTLS, empty, LOGIN, "ana@example.com");

    assertThat(
            new TestAlert(settings(new RoutedReceiver("m", email, List.of(), false)), () -> now)
                .problems())
        .singleElement()
        .asString()
        .contains("ca_file", "empty.pem", "PEM");
  }
}
