package dev.snowfence.sandbox.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;

/** Something that privileges are granted on, or to. A name is exact, as SHOW prints it. */
public record Securable(Kind kind, String name) {
  public static final Securable ACCOUNT = new Securable(Kind.ACCOUNT, "SANDBOX");

  /** A two-word kind comes before the kind that its first word names, for the parser's sake. */
  public enum Kind {
    ACCOUNT,
    APPLICATION_ROLE,
    DATABASE_ROLE,
    DATABASE,
    SCHEMA,
    TABLE,
    DYNAMIC_TABLE,
    TASK,
    RESOURCE_MONITOR,
    ROLE,
    USER,
    WAREHOUSE,
    OBJECT;

    public String keywords() {
      return name().replace('_', ' ');
    }

    String noun() {
      return keywords().toLowerCase(Locale.ROOT);
    }

    /** An inherited grant is kept as a privilege on the account, whose name says what it covers. */
    public String inherited(String privilege) {
      return "INHERITED %s ON ALL %sS".formatted(privilege, keywords());
    }

    public Securable named(String name) {
      return new Securable(this, name);
    }
  }

  public static Securable role(String name) {
    return Kind.ROLE.named(name);
  }

  public static Securable user(String name) {
    return Kind.USER.named(name);
  }

  public static Securable warehouse(String name) {
    return Kind.WAREHOUSE.named(name);
  }

  public static Securable databaseRole(String name) {
    return Kind.DATABASE_ROLE.named("SNOWFLAKE." + name);
  }

  public static Securable applicationRole(String name) {
    return Kind.APPLICATION_ROLE.named("SNOWFLAKE." + name);
  }

  public static List<String> path(String name) {
    List<String> path = Splitter.on('.').splitToList(name);
    checkArgument(path.size() == 3, "%s is not of the form DATABASE.SCHEMA.NAME", name);
    return path;
  }

  /** The database and schema of a task or dynamic table. */
  public List<Securable> containers() {
    List<String> path = path(name);
    return List.of(
        Kind.DATABASE.named(path.get(0)), Kind.SCHEMA.named(path.get(0) + "." + path.get(1)));
  }

  @Override
  public String toString() {
    return kind.name().charAt(0) + kind.noun().substring(1) + " '" + name + "'";
  }
}
