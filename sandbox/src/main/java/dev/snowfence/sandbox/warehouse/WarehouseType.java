package dev.snowfence.sandbox.warehouse;

/** How a warehouse runs and bills its queries. */
public enum WarehouseType {
  STANDARD(8, 60, 100),
  /** Bills each query for its own time, as if it had a cluster to itself, and nothing when idle. */
  ADAPTIVE(1, 0, 100),
  INTERACTIVE(8, 3600, 60);

  final int queriesPerCluster;
  final int minimumSeconds;
  final int percentOfListRate;

  WarehouseType(int queriesPerCluster, int minimumSeconds, int percentOfListRate) {
    this.queriesPerCluster = queriesPerCluster;
    this.minimumSeconds = minimumSeconds;
    this.percentOfListRate = percentOfListRate;
  }
}
