package dev.snowfence.service.doctor;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import java.util.List;

/** Checks that are made while signed in as one user. */
interface SignedInChecks {
  /** The role is written as in SQL. */
  void check(SnowflakeSession session, String role) throws SnowflakeException;

  /** Signs in, makes the checks and signs out. Whatever fails goes on the list. */
  static void run(SnowflakeLogin login, Checklist list, SignedInChecks checks) {
    try (SnowflakeSession session = new SnowflakeSession(login, "doctor")) {
      String role = session.role();
      // A grant to PUBLIC would be a grant to everyone, so none is ever suggested.
      if (role.equals("PUBLIC")) {
        list.fail(
            login + " has only the role PUBLIC. Grant it a role of its own, and set role to that.");
        return;
      }
      list.ok("Signed in as %s, with the role %s.".formatted(login, role));
      checks.check(session, login.role() == null ? Identifiers.quote(role) : login.role());
    } catch (UserError e) {
      list.fail(ErrorMessages.of(e));
    } catch (SnowflakeException e) {
      explain(e, login, list);
    }
  }

  private static void explain(SnowflakeException failure, SnowflakeLogin login, Checklist list) {
    if (failure.lacksRole() && login.role() != null) {
      list.fail(
          failure.getMessage(),
          List.of("GRANT ROLE %s TO USER %s;".formatted(login.role(), login.user())));
    } else if (failure.refusesKey()) {
      list.fail(
          failure.getMessage()
              + "\nThe user does not exist or has another RSA_PUBLIC_KEY, or this machine's clock is wrong. Has the script from init been run?");
    } else if (failure.refusesOAuthToken()) {
      list.fail(
          failure.getMessage()
              + "\nThe token has expired, or no External OAuth integration trusts its issuer and audience. SYSTEM$VERIFY_EXTERNAL_OAUTH_TOKEN says which.");
    } else if (failure.isAtSignIn() && login.credential().isWorkloadIdentity()) {
      list.fail(
          failure.getMessage()
              + "\nThis process must have the identity that the user trusts. This shows it:",
          List.of(
              "SHOW USER WORKLOAD IDENTITY AUTHENTICATION METHODS FOR USER %s;"
                  .formatted(login.user())));
    } else {
      list.fail(failure.getMessage());
    }
  }
}
