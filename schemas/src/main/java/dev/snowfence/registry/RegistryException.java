package dev.snowfence.registry;

import org.apache.kafka.common.KafkaException;

/** The schema registry did not give what was asked. It says nothing about any record's worth. */
public final class RegistryException extends KafkaException {

  private final boolean mayPass;

  RegistryException(String message, boolean mayPass) {
    super(message);
    this.mayPass = mayPass;
  }

  /** Whether to try again, rather than stop for a person. */
  public boolean mayPass() {
    return mayPass;
  }
}
