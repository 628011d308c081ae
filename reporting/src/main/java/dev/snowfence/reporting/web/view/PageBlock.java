package dev.snowfence.reporting.web.view;

import dev.snowfence.core.prices.Money;
import dev.snowfence.reporting.web.data.ReportRow;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a page. Each kind has a template, and holds plain text, which the template escapes. */
public interface PageBlock {
  /** Text, which leads somewhere if it has an address. */
  record Link(String text, @Nullable String href, boolean current) {
    public static Link to(Object address, String text) {
      return new Link(text, address.toString(), false);
    }

    public static Link plain(String text) {
      return new Link(text, null, false);
    }
  }

  /** The first thing to read. */
  record Verdict(AttentionLevel level, String headline, List<String> notes, List<Link> links)
      implements PageBlock {}

  record Figure(String label, String value, String unit, String remark, AttentionLevel level) {
    public static Figure credits(String label, String value, String remark) {
      return new Figure(label, value, "credits", remark, AttentionLevel.PLAIN);
    }

    /** In money if that is known, and else in credits. */
    public static Figure spend(String label, ReportRow total, String cost, String credits) {
      String inCredits = PageText.credits(total.number(credits));
      if (!(total.get(cost) instanceof Money money)) {
        return credits(label, inCredits, "");
      }
      String amount = total.shown(cost).replace(money.currency(), "").strip();
      return new Figure(
          label, amount, money.currency(), inCredits + " credits. ", AttentionLevel.PLAIN);
    }

    public Figure adding(String more, AttentionLevel other) {
      return new Figure(label, value, unit, remark + more, other);
    }
  }

  record Figures(List<Figure> figures) implements PageBlock {}

  record Facts(Map<String, Link> facts) implements PageBlock {}

  record Tabs(String label, List<Link> tabs) implements PageBlock {}

  /** Blocks that stand side by side where there is room. */
  record Pair(PageBlock left, PageBlock right) implements PageBlock {}
}
