package dev.snowfence.cli;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * For tests that run {@code init} often. A new key takes a second without the optimising compiler,
 * so the JDK makes two, and they are handed out in turn.
 */
public final class ReusedRsaKeys implements BeforeAllCallback, AfterAllCallback {
  private static final Map<Integer, List<KeyPair>> BY_SIZE = new ConcurrentHashMap<>();

  /** Set only on the threads of such tests, since others run beside them. */
  private static final ThreadLocal<AtomicInteger> HANDED_OUT = new ThreadLocal<>();

  static {
    Provider provider =
        new Provider("ReusedRsaKeys", "1", "Two RSA keys, in turn") {
          @Override
          public Service getService(String type, String algorithm) {
            return HANDED_OUT.get() == null ? null : super.getService(type, algorithm);
          }
        };
    provider.put("KeyPairGenerator.RSA", Generator.class.getName());
    Security.insertProviderAt(provider, 1);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    HANDED_OUT.set(new AtomicInteger());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    HANDED_OUT.remove();
  }

  public static final class Generator extends KeyPairGeneratorSpi {
    private int bits;

    @Override
    public void initialize(int bits, SecureRandom random) {
      this.bits = bits;
    }

    @Override
    public KeyPair generateKeyPair() {
      return BY_SIZE
          .computeIfAbsent(bits, Generator::twoKeys)
          .get(HANDED_OUT.get().getAndIncrement() % 2);
    }

    private static List<KeyPair> twoKeys(int bits) {
      try {
        KeyPairGenerator real = KeyPairGenerator.getInstance("RSA", "SunRsaSign");
        real.initialize(bits);
        return List.of(real.generateKeyPair(), real.generateKeyPair());
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
