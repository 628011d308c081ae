package dev.snowfence.sandbox;

import com.google.common.base.Suppliers;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A user of the sandbox, who can sign in with a key pair or with an access token.
 *
 * @param warehouse the user's default one, or the empty string
 * @param keys made when first asked for, since that is slow
 */
public record Identity(
    String user, String role, String warehouse, String accessToken, Supplier<KeyPair> keys) {
  Identity(String user, String role, String warehouse) {
    this(
        user,
        role,
        warehouse,
        UUID.randomUUID().toString(),
        Suppliers.memoize(Identity::newKeyPair));
  }

  /** Unencrypted PKCS #8, as the driver's {@code private_key_file} takes it. */
  public String privateKeyPem() {
    return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
        .formatted(
            Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(keys.get().getPrivate().getEncoded()));
  }

  /** As RSA_PUBLIC_KEY takes it. */
  public String publicKeyBase64() {
    return Base64.getEncoder().encodeToString(keys.get().getPublic().getEncoded());
  }

  /** Driver properties that sign in with the access token. */
  public Properties properties() {
    Properties properties = new Properties();
    properties.putAll(
        Map.of("user", user, "authenticator", "programmatic_access_token", "token", accessToken));
    return properties;
  }

  private static KeyPair newKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime cannot make RSA keys", e);
    }
  }
}
