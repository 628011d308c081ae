package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.StatementResult;
import java.util.function.Consumer;

/** The start that all CREATE statements share: {@code [IF NOT EXISTS] name}. */
public record CreateClause(Securable object, boolean mayExist) {
  public static CreateClause read(Securable.Kind kind, Tokens sql) {
    boolean mayExist = sql.accept("IF NOT EXISTS");
    return new CreateClause(kind.named(sql.name()), mayExist);
  }

  /** Makes the object, owned by the session's role, unless it exists. */
  public StatementResult run(SimulatedSession session, Consumer<String> make) {
    return run(session, Securable.ACCOUNT, make);
  }

  public StatementResult run(SimulatedSession session, Securable container, Consumer<String> make) {
    AccessControl access = session.account().access();
    session.rights().require("CREATE " + object.kind().keywords(), container);
    if (access.exists(object)) {
      if (!mayExist) {
        throw SqlError.compilation(
            "002002", "42710", "Object '%s' already exists.".formatted(object.name()));
      }
      return StatementResult.status(
          StatementResult.Kind.DDL, object.name() + " already exists, statement succeeded.");
    }
    make.accept(object.name());
    access.add(object);
    access.grant("OWNERSHIP", object, Securable.role(session.role()));
    return StatementResult.status(StatementResult.Kind.DDL, object + " successfully created.");
  }
}
