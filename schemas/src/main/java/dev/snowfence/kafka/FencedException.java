package dev.snowfence.kafka;

import org.jspecify.annotations.Nullable;

/** Another process has taken over this role, so this one must stop for good. */
public final class FencedException extends RuntimeException {

  FencedException(String role, @Nullable String account) {
    super(
        account == null
            ? "Another %s has taken over, so this one has stopped. Run only one.".formatted(role)
            : "Another %s has taken over account '%s', so this one has stopped. Run one %s per account."
                .formatted(role, account, role));
  }
}
