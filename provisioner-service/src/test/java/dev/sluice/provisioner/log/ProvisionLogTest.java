package dev.sluice.provisioner.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Surroundings;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Clock;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@QuarkusTest
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(Surroundings.class)
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ProvisionLogTest {
    Topics topics;

    @Inject
    ProvisionLog log;

    @Inject
    Session database;

    @Inject
    Outbox outbox;

    @Inject
    Reconcilers reconcilers;

    @Test
    void anotherInstanceGoesOnWhereTheFirstStopped() {
        AttemptId attempt = new AttemptId(RunId.random(), 0, 1);
        log.line(attempt, "one");
        topics.await(LogChunk.class, chunk -> chunk.attempt().equals(attempt));

        ProvisionLog restarted = new ProvisionLog(database, outbox, Clock.systemUTC(), reconcilers);
        restarted.line(attempt, "two");

        LogChunk second = topics.await(
                LogChunk.class,
                chunk -> chunk.attempt().equals(attempt) && new String(chunk.bytes(), UTF_8).equals("two\n"));
        assertThat(second.offset()).isEqualTo(4);
        assertThat(second.part()).isEqualTo(LogChunk.Part.PROVISION);
        restarted.close(attempt);
        assertThat(topics.await(LogChunk.class, chunk -> chunk.attempt().equals(attempt) && chunk.last())
                        .offset())
                .isEqualTo(8);
    }
}
