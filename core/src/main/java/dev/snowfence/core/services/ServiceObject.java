package dev.snowfence.core.services;

import static com.google.common.base.Strings.emptyToNull;

import com.google.common.base.Splitter;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import dev.snowfence.topics.RecordKeys;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a service works on. In detection it is to the service what a workload is to a warehouse. */
public record ServiceObject(
    String service, @Nullable String database, @Nullable String schema, String name) {
  private static final String PREFIX = "service:";

  static Optional<ServiceObject> of(ServiceHourRow row) {
    return Optional.ofNullable(row.getObject())
        .map(
            name ->
                new ServiceObject(row.getService(), row.getDatabase(), row.getSchemaName(), name));
  }

  /** Empty for any other series than an object's. */
  public static Optional<ServiceObject> of(Series series) {
    if (series.getKind() != SeriesKind.WORKLOAD || !series.getName().startsWith(PREFIX)) {
      return Optional.empty();
    }
    List<String> parts =
        Splitter.on('/')
            .splitToStream(series.getName().substring(PREFIX.length()))
            .map(RecordKeys::unescape)
            .toList();
    return Optional.of(
        new ServiceObject(
            parts.get(0), emptyToNull(parts.get(1)), emptyToNull(parts.get(2)), parts.get(3)));
  }

  Series series() {
    return new Series(SeriesKind.WORKLOAD, PREFIX + RecordKeys.of(service, database, schema, name));
  }

  /** With its database and schema, if both are known. */
  List<String> path() {
    return database == null || schema == null ? List.of(name) : List.of(database, schema, name);
  }

  public String fullName() {
    return Identifiers.write(path());
  }
}
