package dev.snowfence.sandbox.access;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Someone who can sign in, with the properties and session parameters of CREATE USER. */
public final class SimulatedUser {
  private final String name;
  private final Map<String, String> properties = new HashMap<>();
  private Supplier<String> publicKey = () -> "";
  private @Nullable String token;

  SimulatedUser(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  public Map<String, String> properties() {
    return Map.copyOf(properties);
  }

  public void set(String property, String value) {
    if (property.equals("RSA_PUBLIC_KEY")) {
      trustKey(() -> value);
    } else {
      properties.put(property, value);
    }
  }

  /** The key, in Base64, is asked for at the first sign-in: making one is slow. */
  public void trustKey(Supplier<String> key) {
    publicKey = key;
  }

  /** Empty if it has none, which verifies nothing. */
  public String publicKey() {
    return publicKey.get();
  }

  public void trustToken(String accessToken) {
    token = accessToken;
  }

  public boolean hasToken(String accessToken) {
    return accessToken.equals(token);
  }
}
