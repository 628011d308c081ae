package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import java.util.List;
import java.util.stream.Stream;

/** GRANT and REVOKE INHERITED, on every present and future object of one kind in the account. */
final class InheritedGrants {
  /** The account parameter that opts in. */
  static final String FEATURE = "FEATURE_RBAC_INHERITED_GRANTS";

  private InheritedGrants() {}

  /** Reads what follows the word INHERITED. */
  static List<AccessControl.Grant> read(SimulatedSession session, Tokens sql, String preposition) {
    if (!session.account().settings().text(FEATURE).equals("ENABLED")) {
      throw SqlError.syntax("syntax error: unexpected 'INHERITED'.");
    }
    List<String> privileges = sql.list(Tokens::name);
    Securable.Kind kind =
        Stream.of(Securable.Kind.values())
            .filter(each -> sql.accept("ON ALL " + each.keywords() + "S IN ACCOUNT"))
            .findFirst()
            .orElseThrow(sql::unexpected);
    sql.expect(preposition + " ROLE");
    Securable role = Securable.role(sql.last(Tokens::name));
    session.rights().require("MANAGE GRANTS", Securable.ACCOUNT);
    return privileges.stream()
        .map(
            privilege ->
                new AccessControl.Grant(kind.inherited(privilege), Securable.ACCOUNT, role))
        .toList();
  }
}
