package dev.snowfence.core.incidents;

import dev.snowfence.core.detection.Anomaly;
import dev.snowfence.core.detection.DetectionThreshold;
import dev.snowfence.core.evidence.WarehouseChangeText;
import dev.snowfence.core.evidence.WarehouseEvidence;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.incidents.IncidentEvidence.Sample;
import dev.snowfence.core.prices.ExcessCost;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.Prices;
import dev.snowfence.core.services.ServiceObject;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentHour;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Severity;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.Episode;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import dev.snowfence.state.WarehouseSnapshot;
import dev.snowfence.topics.RecordKeys;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds the incident record that users see. */
record IncidentRecordBuilder(
    SpendHistoryReader spending,
    WarehouseEvidence samples,
    Settings settings,
    SourceCoverage coverage) {
  /** An incident is critical from this many times the credit floor. */
  private static final int CRITICAL_FLOORS = 10;

  /** Two weeks, which keeps an incident that never ends small enough to send with each alert. */
  private static final int MOST_HOURS = 14 * EpochHours.A_DAY;

  private static final Labels NO_LABELS = Labels.newBuilder().build();

  TrackedIncident open(Anomaly anomaly, Instant now) {
    ScopeKey warehouse = spending.warehouse();
    Series culprit = anomaly.culprit();
    Instant start = Instant.ofEpochMilli(anomaly.from());
    String id =
        RecordKeys.digest(
            warehouse.account(), warehouse.name(), culprit.getKind(), culprit.getName(), start);
    Labels labels = labelsOf(culprit, anomaly.lastHour());
    // Queries that have no warehouse can hardly spend on anything else.
    String whole = warehouse.name().isEmpty() ? ServiceNames.CLOUD_SERVICES : warehouse.title();
    String name = culprit.getName().isEmpty() ? whole : culprit.getName();
    Incident incident =
        Incident.newBuilder()
            .setId(id.substring(0, 12))
            .setAccount(warehouse.account())
            .setWarehouse(warehouse.isService() ? "" : warehouse.name())
            .setCulprit(Objects.requireNonNullElse(labels.getWorkloadName(), name))
            .setLabels(labels)
            .setKind(anomaly.kind())
            .setState(IncidentState.OPEN)
            .setSeverity(Severity.WARNING)
            .setStartedAt(start)
            .setDetectedAt(now)
            .setEvidenceAt(now)
            .setObservedNanocredits(0)
            .setExpectedNanocredits(0)
            .setExcessNanocredits(0)
            .setEstimatedNanocredits(0)
            .setBurnNanocreditsPerHour(0)
            .setCause("")
            .build();
    return new TrackedIncident(incident, culprit, anomaly.episodes());
  }

  long floor(TrackedIncident incident) {
    return threshold(incident).floor();
  }

  DetectionThreshold threshold(TrackedIncident incident) {
    return DetectionThreshold.of(
        settings, spending.warehouse().title(), incident.culprit, incident.incident.getLabels());
  }

  void describe(TrackedIncident subject) {
    IncidentEvidence evidence = IncidentEvidence.of(subject, spending, samples);
    WarehouseSnapshot snapshot = samples.snapshot();
    long observed = 0;
    long expected = 0;
    long estimated = 0;

    long evidenceAt = Long.MIN_VALUE;

    for (Episode episode : subject.episodes) {
      SeriesHour hour = spending.at(episode.getMeasured(), episode.getHour());
      observed += episode.getObserved();
      expected += episode.getExpected();
      estimated += Math.min(episode.getObserved(), hour.getEstimatedNanocredits());

      if (episode.getHour() == subject.lastHour()) {

        evidenceAt = Math.max(evidenceAt, hour.getToMs());
      }
    }
    IncidentKind kind = kind(subject, evidence);
    if (kind == IncidentKind.DEARER_RUN) {
      // A normal run that follows in the same hour is no evidence.
      evidenceAt = Math.min(evidenceAt, evidence.dearUntil().orElse(evidenceAt));
    }
    Sample dearest = evidence.dearest();
    CauseText cause =
        CauseText.of(
            kind,
            evidence,
            new CauseText.IncidentSpend(
                observed,
                expected,
                !subject.isOfMeterAlone() || spending.warehouse().isService(),
                dearest != null && subject.isRunning(dearest.row()),
                snapshot == null ? null : snapshot.getRow()));
    Optional<String> change = WarehouseChangeText.of(kind, subject.startHour(), samples, coverage);
    cause = change.isPresent() ? cause.with("change", change.get()) : cause;
    Labels labels = labels(subject, dearest);
    String name = labels.getWorkloadName();
    String pattern = pattern(labels, evidence);
    boolean namedLater = name != null && !name.equals(subject.incident.getCulprit());
    long excess = Math.max(0, observed - expected);
    BilledServices services = BilledServices.of(subject, spending);
    cause = services.explain(cause, excess);
    String service = services.main(observed);
    Optional<ServiceObject> object = ServiceObject.of(subject.culprit);
    subject.incident =
        Incident.newBuilder(subject.incident)
            .setLabels(labels)
            .setService(service)
            .setObject(object.map(ServiceObject::name).orElse(null))
            .setDatabase(object.map(ServiceObject::database).orElse(null))
            .setKind(kind)
            .setSeverity(
                excess >= CRITICAL_FLOORS * floor(subject)
                    ? Severity.CRITICAL
                    : subject.incident.getSeverity())
            .setEvidenceAt(Instant.ofEpochMilli(evidenceAt))
            .setObservedNanocredits(observed)
            .setExpectedNanocredits(expected)
            .setExcessNanocredits(excess)
            .setEstimatedNanocredits(estimated)
            .setExcessAiNanocredits(services.excessAi(observed, excess))
            .setHours(hours(subject.episodes))
            .setTopQueryIds(
                evidence.top().stream().map(sample -> sample.row().getQueryId()).toList())
            .setRunningQueryIds(
                evidence.top().stream()
                    .map(Sample::row)
                    .filter(row -> subject.isOpen() && subject.isRunning(row))
                    .map(QueryRow::getQueryId)
                    .toList())
            .setPattern(pattern)
            .setCause(
                (namedLater ? "traced to " + name + "; " : "")
                    + cause.sentence()
                    + (pattern == null ? "" : "; its statement has the pattern " + pattern)
                    + (subject.passedLimit == null ? "" : "; " + subject.passedLimit))
            .build();
    subject.incident = priced(subject.incident);
    subject.clues = cause.clues();
    subject.topQueries = evidence.top().stream().map(Sample::key).toList();
    updateBurnRate(subject);
    subject.stale = false;
  }

  private Incident priced(Incident incident) {
    LocalDate day = LocalDate.ofInstant(incident.getStartedAt(), ZoneOffset.UTC);
    Money cost = ExcessCost.of(incident, service -> Prices.on(service, day, settings.getPrices()));
    return Incident.newBuilder(incident)
        .setExcessCost(
            cost == null ? null : cost.amount().setScale(2, RoundingMode.HALF_UP).toPlainString())
        .setCurrency(cost == null ? null : cost.currency())
        .build();
  }

  /** Unlike the other figures, it changes when nothing more is spent. */
  void updateBurnRate(TrackedIncident subject) {
    if (subject.isOpen()) {

      long rate = new BurnRate(spending, samples, coverage).of(subject, floor(subject));
      subject.incident =
          Incident.newBuilder(subject.incident).setBurnNanocreditsPerHour(rate).build();
    }
  }

  /** A cancel ends only the queries that it names. Others may have begun, and a loop goes on. */
  boolean cancelEndsBurn(TrackedIncident subject) {
    List<String> named = subject.step == null ? List.of() : subject.step.getCommand().getQueryIds();
    return subject.incident.getKind() != IncidentKind.MORE_RUNS
        && new BurnRate(spending, samples, coverage)
            .burning(subject, floor(subject)).stream()
                .allMatch(sample -> named.contains(sample.getRow().getQueryId()));
  }

  /** When SHOW WAREHOUSES saw that its queries had ended, or else 0. A loop may only be pausing. */
  long seenStoppedAt(TrackedIncident subject) {
    WarehouseSnapshot snapshot = samples.snapshot();
    if (snapshot == null || snapshot.getRow().getNanocreditsPerHour() == 0) {
      return 0; // An adaptive warehouse shows neither clusters nor queries.
    }
    IncidentKind kind = subject.incident.getKind();
    boolean oneRun = kind == IncidentKind.RUNAWAY_QUERY || kind == IncidentKind.DEARER_RUN;
    WarehouseRow row = snapshot.getRow();
    boolean stopped = row.getRunning() == 0 && (oneRun || row.getStartedClusters() == 0);
    return stopped ? snapshot.getAt().toEpochMilli() : 0;
  }

  /** An hour may have two episodes: its queries, and its idle time. */
  private static List<IncidentHour> hours(List<Episode> episodes) {
    Map<Long, IncidentHour> sums = new TreeMap<>();
    for (Episode episode : episodes) {
      sums.merge(
          episode.getHour(),
          new IncidentHour(
              EpochHours.start(episode.getHour()), episode.getObserved(), episode.getExpected()),
          (a, b) ->
              new IncidentHour(
                  a.getHour(),
                  a.getObservedNanocredits() + b.getObservedNanocredits(),
                  a.getExpectedNanocredits() + b.getExpectedNanocredits()));
    }
    return sums.values().stream().skip(Math.max(0, sums.size() - MOST_HOURS)).toList();
  }

  /** The rule that fired says little: a retry loop within one DAG run is also a dearer run. */
  private static IncidentKind kind(TrackedIncident subject, IncidentEvidence evidence) {
    IncidentKind found = subject.incident.getKind();
    if (found == IncidentKind.IDLE || found == IncidentKind.RESIZED) {
      return found;
    }
    Sample dearest = evidence.dearest();
    if (dearest == null || subject.isOfMeterAlone()) {
      // Revised rows may have taken the runaway away.
      return found == IncidentKind.RUNAWAY_QUERY ? IncidentKind.OFF_PATTERN : found;
    }
    boolean oneQuery = dearest.credits() * 2 > evidence.credits();
    boolean byName = subject.culprit.getName().equals(dearest.labels().getWorkload());
    WorkloadKind workload =
        (byName ? dearest.labels() : dearest.row().getLabels()).getWorkloadKind();
    boolean known = subject.pattern != null && evidence.dearUntil().isPresent();
    if (oneQuery && !known && workload.compareTo(WorkloadKind.DASHBOARD) >= 0) {
      return IncidentKind.RUNAWAY_QUERY;
    }
    if (found == IncidentKind.NEW_WORKLOAD) {
      return found;
    }
    if (!oneQuery && evidence.runsMoreOften()) {
      return IncidentKind.MORE_RUNS;
    }
    SeriesKind culprit = subject.culprit.getKind();
    return evidence.dearUntil().isPresent()
            && (culprit == SeriesKind.WORKLOAD || culprit == SeriesKind.DAG)
        ? IncidentKind.DEARER_RUN
        : IncidentKind.OFF_PATTERN;
  }

  /** The hash that an untagged user's top queries share, if they do. */
  private static @Nullable String pattern(Labels labels, IncidentEvidence evidence) {
    List<@Nullable String> hashes =
        evidence.top().stream().map(sample -> sample.row().getQueryHash()).distinct().toList();
    return labels.getWorkloadKind() == WorkloadKind.USER && hashes.size() == 1
        ? hashes.get(0)
        : null;
  }

  private Labels labels(TrackedIncident subject, @Nullable Sample dearest) {
    Series culprit = subject.culprit;
    Labels query = dearest == null ? subject.incident.getLabels() : dearest.labels();
    return switch (culprit.getKind()) {
      // With no query to go by, as for a service's object, it may have been traced since it opened.
      case PATTERN, WORKLOAD ->
          query.equals(NO_LABELS) ? labelsOf(culprit, subject.lastHour()) : query;
      case DAG ->
          Labels.newBuilder().setDag(culprit.getName()).setDagRun(query.getDagRun()).build();
      case TAG -> Labels.newBuilder().setTag(culprit.getName()).build();
      case QUERIES, IDLE, METER -> NO_LABELS;
    };
  }

  Labels labelsOf(Series series, long hour) {
    return spending.shares(hour, hour).stream()
        .filter(share -> share.series().equals(series))
        .map(SpendHistoryReader.Share::labels)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(NO_LABELS);
  }
}
