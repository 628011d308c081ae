package dev.snowfence.reporting.web.view;

import dev.snowfence.reporting.web.data.LatestDataTime;
import dev.snowfence.reporting.web.data.PageUrl;
import dev.snowfence.reporting.web.view.PageBlock.Link;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The form that narrows a page.
 *
 * @param fields the parameters that it has a box for: from, to and find
 */
public record FilterForm(PageUrl address, List<String> fields, LatestDataTime dataTime)
    implements PageBlock {
  private static final String PAGE = ".page";

  /** Another filter makes other pages, so it starts from the first. */
  public static PageUrl restarted(PageUrl address) {
    return address.keeping(name -> !name.endsWith(PAGE));
  }

  public String value(String field) {
    return address.get(field).orElse("");
  }

  public List<Map.Entry<String, String>> carried() {
    return restarted(address)
        .keeping(name -> !fields.contains(name))
        .parameters()
        .entries()
        .asList();
  }

  /** Each leads to the page without that filter. */
  public List<Link> activeFilters() {
    return address.keeping(PageUrl::isDimension).parameters().entries().stream()
        .map(
            one ->
                Link.to(
                    restarted(address).minus(one.getKey(), one.getValue()),
                    PageText.spaced(one.getKey()) + ": " + PageText.label(one.getValue())))
        .toList();
  }

  public List<Link> periods() {
    List<Link> periods = new ArrayList<>();
    if (fields.contains("from")) {
      LocalDate last = dataTime.lastDay();
      periods.add(period("1 day", last));
      periods.add(period("7 days", last.minusDays(6)));
      periods.add(period("28 days", last.minusDays(27)));
      periods.add(period("All", dataTime.firstDay()));
    }
    return periods;
  }

  private Link period(String name, LocalDate from) {
    PageUrl other = restarted(address).during(from, dataTime.lastDay());
    return new Link(name, other.toString(), other.equals(restarted(address)));
  }
}
