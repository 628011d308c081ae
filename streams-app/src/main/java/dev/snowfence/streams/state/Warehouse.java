package dev.snowfence.streams.state;

import dev.snowfence.topics.Keys;

/** A warehouse is known by account and name. An empty name is a name. */
public record Warehouse(String account, String name, String key) {

  public Warehouse(String account, String name) {
    this(account, name, Keys.escape(account) + '/' + Keys.escape(name));
  }

  /** The key of something that belongs to this warehouse. */
  public String key(String part) {
    return key + '/' + Keys.escape(part);
  }

  /** The key of an hour or a day, which sorts in time order. */
  public String key(long period) {
    return key + '/' + Hours.sortable(period);
  }

  public String key(long period, String part) {
    return key(period) + '/' + Keys.escape(part);
  }
}
