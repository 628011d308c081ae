package dev.snowfence.connectors.labels;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.snowfence.connectors.labels.Claims.Hint;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a statement was to dbt. All is null if dbt did not send it.
 *
 * @param node unique among projects and targets; null for dbt's own housekeeping
 */
record Dbt(
    @Nullable String node,
    @Nullable String name,
    @Nullable String type,
    @Nullable String project,
    @Nullable String target) {

  private static final Dbt NONE = new Dbt(null, null, null, null, null);
  private static final CharMatcher IN_TYPE = CharMatcher.inRange('a', 'z').or(CharMatcher.is('_'));
  private static final Pattern VERSION = Pattern.compile("\\.v\\d[\\w.]*$");
  private static final String PULL_REQUEST_SCHEMA = "dbt_cloud_pr_";

  static Dbt of(Claims claims, String text) {
    String nodeId = claims.get(Label.NODE_ID);
    String model = claims.get(Label.MODEL);
    String project = claims.get(Label.PROJECT);
    String target = target(claims, text);
    // Other tools have a node_id too, such as a host's address.
    if (nodeId != null && isNodeId(nodeId)) {
      int typeEnd = nodeId.indexOf('.');
      int packageEnd = nodeId.indexOf('.', typeEnd + 1);
      String type = nodeId.substring(0, typeEnd);
      String ofPackage = nodeId.substring(typeEnd + 1, packageEnd);
      // Two projects that install one package share its nodes' ids.
      String installer = ofPackage.equals(project) ? null : project;
      return new Dbt(
          node(installer, nodeId, target),
          name(type, nodeId.substring(packageEnd + 1)),
          type,
          installer == null ? ofPackage : installer,
          target);
    } else if (model != null) {
      return new Dbt(node(project, model, target), model, "model", project, target);
    } else if ("dbt".equals(claims.get(Label.APP))) {
      String type = claims.get(Hint.CONNECTION_NAME) == null ? null : "connection";
      return new Dbt(null, null, type, project, target);
    }
    return NONE;
  }

  /** A type, a package and a name, with dots between. The name may have more. */
  private static boolean isNodeId(String id) {
    int typeEnd = id.indexOf('.');
    int packageEnd = id.indexOf('.', typeEnd + 1);
    return typeEnd > 0
        && packageEnd > typeEnd + 1
        && packageEnd + 1 < id.length()
        && id.charAt(packageEnd + 1) != '.'
        && IN_TYPE.matchesAllOf(id.substring(0, typeEnd));
  }

  /** Whether the model was rebuilt whole, or null if the labels do not say. */
  static @Nullable Boolean fullRefresh(Claims claims) {
    Boolean asked = flag(claims.get(Label.FULL_REFRESH));
    Boolean incremental = flag(claims.get(Hint.IS_INCREMENTAL));
    if (incremental == null) {
      return asked;
    }
    // A table is never incremental. An incremental model is not on its first or a full build.
    boolean couldBe = incremental || "incremental".equals(claims.get(Hint.MATERIALIZED));
    return couldBe ? Boolean.valueOf(!incremental) : asked;
  }

  private static String node(@Nullable String project, String id, @Nullable String target) {
    return (project == null ? "" : project + '/') + id + (target == null ? "" : '@' + target);
  }

  /** After the name comes a hash for a test, and any version for a model. */
  private static String name(String type, String rest) {
    int dot = rest.indexOf('.');
    if (dot < 0) {
      return rest;
    }
    return type.equals("test") ? rest.substring(0, dot) : VERSION.matcher(rest).replaceFirst("");
  }

  private static @Nullable String target(Claims claims, String text) {
    String target = claims.get(Label.TARGET);
    // On the dbt platform, only the schema may tell a pull request's build from production.
    if ("default".equals(target) && Ascii.toLowerCase(text).contains(PULL_REQUEST_SCHEMA)) {
      return "ci";
    }
    return "cosmos_target".equals(target) ? null : target;
  }

  private static @Nullable Boolean flag(@Nullable String value) {
    return switch (Ascii.toLowerCase(Strings.nullToEmpty(value))) {
      case "true" -> Boolean.TRUE;
      case "false" -> Boolean.FALSE;
      default -> null;
    };
  }
}
