package dev.snowfence.service.setup;

import dev.snowfence.connectors.poller.ReaderGrant;
import org.jspecify.annotations.Nullable;

/**
 * Where the organization's billing views are read.
 *
 * @param account the identifier of the account that has them; null for the watched one
 */
public record BillingAccess(Kind kind, @Nullable String account) {
  /** The two kinds of account that have the views. */
  public enum Kind {
    ORGADMIN,
    ORGANIZATION
  }

  /** The statements that let the role read them. */
  String grant(String role) {
    return "-- This shows the spend and contract of the whole organization.\n"
        + (kind == Kind.ORGADMIN
            ? ReaderGrant.TO_READ_BILLING.statement(role)
            : "USE ROLE GLOBALORGADMIN;\n%s\nUSE ROLE ACCOUNTADMIN;"
                .formatted(ReaderGrant.TO_READ_BILLING_IN_ORGANIZATION_ACCOUNT.statement(role)))
        + "\n";
  }
}
