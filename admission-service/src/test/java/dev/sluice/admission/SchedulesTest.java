package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.admission.schedule.Discovery;
import dev.sluice.admission.schedule.Firings;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.github.GitHubFailure;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedRepository;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SchedulesTest extends AdmissionFixture {
    private static final String FILE = ".sluice/gpu.yml";
    /** Half a year away, so that only a test makes it due. */
    private final String yearly =
            """
            name: GPU
            on: {schedule: [{cron: "0 2 1 %d *", timezone: Asia/Tokyo, inputs: {suite: long}}]}
            inputs: {suite: {default: short}}
            jobs:
              test: {steps: [{run: ./test}]}
            """.formatted(LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue());

    @Inject
    Discovery discovery;

    @Inject
    Firings firings;

    @Test
    void aPushedScheduleWaitsForItsTimeAndThenTestsTheDefaultBranch() {
        HostedRepository repository = repository(PIPELINE);
        String before = repository.head("main");
        String head = repository.commit("main", Map.of(FILE, yearly));
        deliver(repository.pushWebhook("refs/heads/main", before));
        long id = awaitSchedule(repository);
        firings.attend(id);
        assertThat(fired(repository)).isEmpty();

        Instant due = Instant.now().plusSeconds(1).truncatedTo(ChronoUnit.MILLIS);
        setDue(id, due);
        firings.attend(id);

        awaitNone("schedules where id = " + id + " and due_at < now() + interval '1 day'");
        assertThat(fired(repository)).singleElement().satisfies(change -> {
            assertThat(change.at()).isAfterOrEqualTo(due);
            assertThat(change.run().trigger()).isEqualTo(Trigger.SCHEDULE);
            assertThat(change.run().sha().value()).isEqualTo(head);
            assertThat(attempt(change.run().id(), 0).spec().work().env()).containsEntry("INPUT_SUITE", "long");
        });
    }

    @Test
    void yearsOfMissedTimesFireOnceHoweverManyInstancesReturn() {
        HostedRepository repository = repository(yearly);
        long id = scanned(repository);
        setDue(id, Instant.now().minus(Duration.ofDays(1000)));

        IntStream.range(0, 4)
                .mapToObj(instance ->
                        CompletableFuture.runAsync(() -> firings.attend(id), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(fired(repository)).hasSize(1);
    }

    @Test
    void aScanAtStartKeepsAMissedTimeAndGitHubsOutageOnlyDelaysIt() {
        HostedRepository repository = repository(yearly);
        long id = scanned(repository);
        github.failNext(repository, "GET /repos/{owner}/{repo}/git/ref/{ref}", new Fault.ServerError());
        setDue(id, Instant.now().minusSeconds(60));
        try {
            firings.attend(id);
        } catch (GitHubFailure.TryLater expected) {
            // As at a start. The sweep may also meet the outage first, and then tries again by itself.
            discovery.scan(of(repository));
        }

        awaitNone("schedules where id = " + id + " and due_at < now()");
        assertThat(github.calls()).anyMatch(call -> call.path().contains(repository.name()) && call.status() == 502);
        assertThat(fired(repository)).hasSize(1);
    }

    @Test
    void aFileThatBreaksKeepsItsScheduleAndFailsWhereItShows() {
        HostedRepository repository = repository(yearly);
        long id = scanned(repository);
        repository.commit("main", Map.of(FILE, "on: [\n"));
        assertThat(scanned(repository)).isEqualTo(id);

        setDue(id, Instant.now());
        firings.attend(id);

        assertThat(fired(repository)).singleElement().satisfies(change -> {
            assertThat(change.state()).isEqualTo(RunState.FAILED);
            assertThat(change.faults()).isNotEmpty();
        });
    }

    @Test
    void onlyAChangedScheduleIsReplacedAndADeletedFileLosesIts() {
        HostedRepository repository = repository(yearly);
        long id = scanned(repository);
        repository.commit("main", Map.of(FILE, yearly.replace("./test", "./other")));
        assertThat(scanned(repository)).isEqualTo(id);

        repository.commit("main", Map.of(FILE, yearly.replace("0 2 1", "0 3 1")));
        assertThat(scanned(repository)).isNotEqualTo(id);

        repository.commit("main", Map.of("README", "."), Set.of(FILE));
        discovery.scan(of(repository));
        assertThat(schedules(repository)).isEmpty();
    }

    @Test
    void aScheduleRemovedWithoutAWebhookDoesNotFire() {
        HostedRepository repository = repository(yearly);
        long id = scanned(repository);
        repository.commit("main", Map.of(FILE, PIPELINE));

        setDue(id, Instant.now());
        firings.attend(id);

        assertThat(fired(repository)).isEmpty();
    }

    @Test
    void aSurveyFindsTheSchedulesOfServedRepositoriesAndDropsAllOthers() {
        HostedRepository stranger = github.createRepository("strangers/" + RunId.random(), Map.of(FILE, yearly));
        HostedRepository uninstalled = repository(yearly);
        long stale = scanned(uninstalled);
        update("update schedules set repository = 'acme/gone', name = 'acme/gone' where id = " + stale);
        HostedRepository served = repository(yearly);

        discovery.survey();

        awaitSchedule(served);
        awaitSchedule(uninstalled);
        awaitNone("schedules where id = " + stale);
        assertThat(github.calls()).noneMatch(call -> call.path().contains(stranger.name()));
    }

    private static Repository of(HostedRepository repository) {
        return new Repository(repository.name(), repository.installation());
    }

    private long scanned(HostedRepository repository) {
        discovery.scan(of(repository));
        assertThat(schedules(repository)).hasSize(1);
        return schedules(repository).get(0);
    }

    private long awaitSchedule(HostedRepository repository) {
        awaitNone("installation where not exists (select from schedules where name = '" + repository.name() + "')");
        return schedules(repository).get(0);
    }

    private List<Long> schedules(HostedRepository repository) {
        return QuarkusTransaction.requiringNew()
                .call(() -> database.createQuery("select id from ScheduleRow where name = ?1", Long.class)
                        .setParameter(1, repository.name())
                        .getResultList());
    }

    private void setDue(long id, Instant due) {
        update("update schedules set due_at = '" + due.truncatedTo(ChronoUnit.MILLIS) + "' where id = " + id);
    }

    private void update(String sql) {
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeQuery(sql).executeUpdate());
    }

    private List<RunChanged> fired(HostedRepository repository) {
        awaitNone("outbox");
        return runs(repository);
    }
}
