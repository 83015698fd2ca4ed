package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Trust;
import dev.sluice.kit.github.HostedMergeGroup;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PushesTest extends AdmissionFixture {
    private static Webhook push(HostedRepository repository, String file) {
        String before = repository.head("main");
        repository.commit("main", Map.of(file, before));
        return repository.pushWebhook("refs/heads/main", before);
    }

    @Test
    void branchesTagsAndPathsChooseThePushesThatRun() {
        HostedRepository repository =
                repository(pipeline("on: {push: {branches: [main], tags: ['v*'], paths: [src/**]}}"));
        deliver(push(repository, "README"));
        repository.commit("topic", Map.of("src/a.c", "1"));
        deliver(repository.pushWebhook("refs/heads/topic"));
        assertThat(states(repository)).isEmpty();

        deliver(push(repository, "src/a.c"));
        assertThat(attempt(newest(repository), 0).spec().trust()).isEqualTo(Trust.DEFAULT_BRANCH);
        repository.annotatedTag("v1", repository.head("topic"));
        deliver(repository.pushWebhook("refs/tags/v1"));
        AttemptSpec tagged = attempt(newest(repository), 0).spec();
        assertThat(tagged.source().sha().value()).isEqualTo(repository.head("topic"));
        assertThat(tagged.trust()).isEqualTo(Trust.BRANCH);
        assertThat(states(repository)).containsExactly("gpu (push) queued", "gpu (push) queued");
    }

    @Test
    void aLatePushNeverCancelsANewerRun() {
        HostedRepository repository =
                repository(pipeline("on: {push: }; concurrency: {group: main, cancel-in-progress: true}"));
        deliver(push(repository, "a"));
        Webhook late = push(repository, "b");
        deliver(push(repository, "c"));
        conclude(runs(repository).get(0).run().id(), CellState.CANCELLED);
        attempt(newest(repository), 0);
        deliver(late);
        assertThat(states(repository))
                .containsExactly("gpu (push) cancelled", "gpu (push) queued", "gpu (push) waiting");
    }

    @Test
    void aMergeGroupRunsUnderTheRequiredNameOnceAndStopsWhenItEnds() {
        HostedRepository repository = repository(pipeline("on: {merge_group: , push: }"));
        HostedMergeGroup group = repository.openPullRequest("work", CHANGE).enqueue();
        deliver(repository.pushWebhook(group.ref()));
        deliver(group.checksRequested());
        deliver(group.checksRequested());
        assertThat(states(repository)).containsExactly("gpu queued");
        deliver(group.destroy());
        assertThat(states(repository)).containsExactly("gpu stopping");
    }
}
