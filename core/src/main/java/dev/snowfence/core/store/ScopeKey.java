package dev.snowfence.core.store;

import dev.snowfence.topics.RecordKeys;

/**
 * A scope of spend, which is a warehouse or a service, by account and name. An empty name is a
 * name.
 */
public record ScopeKey(String account, String name, String key) {

  /** A control character, so that no service is taken for a warehouse of the same name. */
  private static final String SERVICE = "\u001f";

  public ScopeKey(String account, String name) {
    this(account, name, RecordKeys.escape(account) + '/' + RecordKeys.escape(name));
  }

  public static ScopeKey ofService(String account, String service) {
    return new ScopeKey(account, SERVICE + service);
  }

  public boolean isService() {
    return name.startsWith(SERVICE);
  }

  /** The warehouse's or the service's own name, for people. */
  public String title() {
    return isService() ? name.substring(SERVICE.length()) : name;
  }

  /** The key of something that belongs to this scope. */
  public String key(String part) {
    return key + '/' + RecordKeys.escape(part);
  }

  /** The key of an hour or a day, which sorts in time order. */
  public String key(long period) {
    return key + '/' + EpochHours.sortable(period);
  }

  public String key(long period, String part) {
    return key(period) + '/' + RecordKeys.escape(part);
  }
}
