package dev.snowfence.core.services;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Itemisation;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServiceIncidentsTest {
  private static final int TODAY = 15 * 24;
  private static final Source[] VIEWS = {
    Source.QUERY_HISTORY,
    Source.QUERY_ATTRIBUTION_HISTORY,
    Source.WAREHOUSE_METERING_HISTORY,
    Source.METERING_HISTORY
  };

  private final CoreFixture pipeline = new CoreFixture();

  @Test
  void aTablesClusteringIsNamedWithTheStatementThatStopsItAndIsResolved() {
    history(
        hour ->
            List.of(
                use("AUTO_CLUSTERING", "my\"events", hour, 0.1),
                use("AUTO_CLUSTERING", "ORDERS", hour, 0.2)));

    poll(TODAY + 4, use("AUTO_CLUSTERING", "my\"events", TODAY, 20));

    assertThat(pipeline.incidents())
        .singleElement()
        .satisfies(
            incident -> {
              assertThat(incident.getWarehouse()).isEmpty();
              assertThat(incident.getService()).isEqualTo("AUTO_CLUSTERING");
              assertThat(incident.getObject()).isEqualTo("my\"events");
              assertThat(incident.getDatabase()).isEqualTo("SALES");
              assertThat(incident.getBurnNanocreditsPerHour()).isEqualTo(credits(20));
            });
    assertThat(pipeline.alerts)
        .singleElement()
        .extracting(Alert::getSummary)
        .asString()
        .startsWith(
            "SALES.RAW.\"my\"\"events\" in AUTO_CLUSTERING is 19.9 credits over; spent 20 credits")
        .contains(
            "run ALTER TABLE \"SALES\".\"RAW\".\"my\"\"events\" SUSPEND RECLUSTER. It needs OWNERSHIP");
    assertThat(pipeline.commands).isEmpty();

    poll(TODAY + 8);

    assertThat(pipeline.incidents().get(0).getResolution()).contains("normal for three hours");
  }

  @Test
  void aServiceNeverSeenBeforeIsJudgedAndTracedToItsObjectLater() {
    history(hour -> List.of());

    poll(TODAY + 4, use("TELEPATHY", null, TODAY, 30));

    assertThat(pipeline.alerts)
        .singleElement()
        .extracting(Alert::getSummary)
        .asString()
        .startsWith("TELEPATHY is 30 credits over; is new here");

    poll(
        TODAY + 5,
        ServiceHourRow.newBuilder(use("TELEPATHY", "MIND", TODAY, 30))
            .setSource(Source.PIPE_USAGE_HISTORY)
            .build());

    assertThat(pipeline.incidents())
        .singleElement()
        .satisfies(
            incident -> {
              assertThat(incident.getObject()).isEqualTo("MIND");
              assertThat(incident.getCause()).startsWith("traced to SALES.RAW.MIND");
            });
  }

  @Test
  void objectsThatGainTheirNamesAreNoNewSpend() {
    history(hour -> List.of(use("PIPE", null, hour, 10)));

    IntStream.range(TODAY, TODAY + 6)
        .forEach(hour -> poll(hour + 4, use("PIPE", "LANDING", hour, 10)));

    assertThat(pipeline.incidents()).isEmpty();
  }

  @Test
  void accelerationOpensOneIncidentOnItsWorkload() {
    history(hour -> hour % 24 == 2 ? accelerated(hour, 0.5) : List.of());
    List<Object> night = accelerated(TODAY + 2, 90);

    poll(TODAY + 6, night.get(0), night.get(1));
    poll(TODAY + 11, night.get(2));

    assertThat(pipeline.incidents())
        .singleElement()
        .satisfies(
            incident -> {
              assertThat(incident.getCulprit()).isEqualTo("clicks");
              assertThat(incident.getService()).isEqualTo("QUERY_ACCELERATION");
              assertThat(incident.getCause()).contains("query acceleration cost 90 of its credits");
            });
  }

  @Test
  void provenAccelerationIsTurnedOffThoughItsEvidenceIsHoursOld() {
    history(hour -> hour % 24 == 2 ? accelerated(hour, 0.5) : List.of());
    List<Object> night = accelerated(TODAY + 2, 90);

    poll(TODAY + 6, night.get(0), night.get(1));
    pipeline.live(at(0, TODAY + 10.9));
    poll(TODAY + 11, night.get(2));

    assertThat(pipeline.commands)
        .extracting(Command::getAction)
        .containsExactly(Action.DISABLE_ACCELERATION);
    assertThat(pipeline.commands.get(0).getUsers()).containsExactly("DBT");
  }

  @Test
  void aServerlessTaskIsSuspendedOnProofAndItsIncidentShowsThat() {
    history(hour -> List.of(use("SERVERLESS_TASK", "LOAD", hour, 0.2)));
    pipeline.live(at(0, TODAY + 3.9));
    poll(TODAY + 4, use("SERVERLESS_TASK", "LOAD", TODAY, 8));
    assertThat(pipeline.commands).isEmpty();
    assertThat(pipeline.incidents().get(0).getNextAction())
        .startsWith("a command to suspend the task");

    poll(TODAY + 5, use("SERVERLESS_TASK", "LOAD", TODAY + 1, 8));

    assertThat(pipeline.commands)
        .extracting(Command::getAction)
        .containsExactly(Action.SUSPEND_TASK);
    Command command = pipeline.commands.get(0);
    assertThat(command.getWarehouse()).isEmpty();
    assertThat(command.getLabels().getTask()).isEqualTo("SALES.RAW.LOAD");

    Instant done = at(0, TODAY + 5.01);
    ActionRecord outcome =
        ActionRecord.newBuilder()
            .setCommandId(command.getId())
            .setIncidentId(command.getIncidentId())
            .setAccount(CoreFixture.ACCOUNT)
            .setWarehouse("")
            .setAction(Action.SUSPEND_TASK)
            .setTarget("SALES.RAW.LOAD")
            .setAt(done)
            .setActor("SNOWFENCE_ACTUATOR")
            .setOutcome(Outcome.DONE)
            .setReason("")
            .setEarlier(EarlierSettings.newBuilder().build())
            .build();
    pipeline.accept(
        new UsageEvent(
            CoreFixture.ACCOUNT, "", CoreFixture.origin(Writer.ACTUATOR, done, false), outcome));

    assertThat(pipeline.incidents().get(0).getActiveActions())
        .singleElement()
        .asString()
        .startsWith("SALES.RAW.LOAD is suspended until");
  }

  @Test
  void accelerationIsJudgedAsAServiceWhereAttributionIsNotRead() {
    Origin origin = CoreFixture.origin(Writer.POLLER, at(0, TODAY + 4), false);

    pipeline.send(
        CoreFixture.origin(Writer.BACKFILL, at(0, TODAY), false),
        Source.METERING_HISTORY,
        use("PIPE", null, 0, 1));
    pipeline.send(origin, Source.METERING_HISTORY, use("QUERY_ACCELERATION", null, TODAY, 90));

    assertThat(pipeline.incidents())
        .extracting(Incident::getCulprit)
        .containsExactly("QUERY_ACCELERATION");
  }

  @Test
  void freeCloudServicesRaiseNothingEvenEarlyInTheDay() {
    history(hour -> List.of(new MeterRow(at(0, hour), credits(20), 0L, null)));

    poll(TODAY + 2, metadata("CRAWLER", TODAY, 40));

    assertThat(pipeline.incidents()).isEmpty();
  }

  @Test
  void billedCloudServicesAreChargedToWhoeverRoseAndBringNoCommand() {
    history(
        hour ->
            List.of(
                new MeterRow(at(0, hour), credits(20), 0L, null), metadata("STEADY", hour, 1.5)));

    for (int hour = TODAY; hour < TODAY + 20; hour++) {
      poll(hour + 1, metadata("STEADY", hour, 1.5), metadata("CRAWLER", hour, 8));
    }

    assertThat(pipeline.incidents())
        .singleElement()
        .satisfies(
            incident -> {
              assertThat(incident.getCulprit()).isEqualTo("CRAWLER");
              assertThat(incident.getService()).isEqualTo("CLOUD_SERVICES");
              assertThat(incident.getExcessNanocredits()).isEqualTo(credits(20 * 9.5 - 48));
              assertThat(incident.getCause()).contains("billed cloud services");
              assertThat(incident.getNextAction()).contains("stop or slow the client");
            });
    assertThat(pipeline.commands).isEmpty();
  }

  private void history(IntFunction<List<Object>> inHour) {
    List<Object> facts = new ArrayList<>(List.of(new MeterRow(at(0, 0), credits(1), 0L, null)));
    IntStream.range(0, TODAY).mapToObj(inHour).forEach(facts::addAll);
    send(Writer.BACKFILL, at(0, TODAY), facts);
  }

  private void poll(int hour, Object... facts) {
    send(Writer.POLLER, at(0, hour), List.of(facts));
  }

  private void send(Writer writer, Instant now, List<Object> facts) {
    Origin origin = CoreFixture.origin(writer, now, false);
    facts.forEach(fact -> pipeline.accept(CoreFixture.event(origin, fact)));
    pipeline.end(origin, VIEWS);
  }

  private static List<Object> accelerated(int hour, double credits) {
    QueryRow query = TestRows.query("q" + hour, TestRows.model("clicks"), at(0, hour), 4).build();
    return List.of(
        query,
        use("QUERY_ACCELERATION", "ETL", hour, credits),
        TestRows.attribution(query, 4).setAccelerationNanocredits(credits(credits)).build());
  }

  private static QueryRow metadata(String user, int hour, double cloud) {
    return TestRows.query(user + hour, TestRows.user(user), at(0, hour + 0.2), 0)
        .setCloudNanocredits(credits(cloud))
        .build();
  }

  private static ServiceHourRow use(String service, String object, int hour, double credits) {
    ServiceHourRow.Builder row =
        ServiceHourRow.newBuilder()
            .setService(service)
            .setHour(at(0, hour))
            .setComputeNanocredits(credits(credits));
    return object == null
        ? row.build()
        : row.setObject(object)
            .setDatabase("SALES")
            .setSchemaName("RAW")
            .setItemisedBy(Itemisation.NAME)
            .setEntity(object)
            .build();
  }
}
