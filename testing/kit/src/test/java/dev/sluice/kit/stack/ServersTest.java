package dev.sluice.kit.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.Database;
import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.events.Topic;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class ServersTest {
    @Test
    void eventsComeBackAndEachDatabaseOpensOnlyToItsOwner() throws Exception {
        try (Servers servers = Servers.start();
                Admin admin = Admin.create(new HashMap<String, Object>(servers.kafka()));
                Topics topics = new Topics(servers.kafka())) {
            admin.createTopics(List.of(new NewTopic(Topic.LOGS.kafkaName(), 2, (short) 1)))
                    .all()
                    .get();
            AttemptId attempt = new AttemptId(RunId.random(), 0, 1);
            topics.publish(new LogChunk(attempt, 7, new byte[] {1}, true, LogChunk.Part.JOB));
            assertThat(topics.await(LogChunk.class, LogChunk::last).offset()).isEqualTo(7);
            assertThat(topics.all(LogChunk.class, chunk -> true)).hasSize(1);

            Database mine = servers.newDatabase();
            try (Connection connection = mine.connect()) {
                connection.createStatement().execute("create table mine (id int)");
            }
            Database theirs = servers.newDatabase();
            assertThatThrownBy(
                            new Database(mine.host(), mine.port(), theirs.name(), mine.user(), mine.password())
                                    ::connect)
                    .hasMessageContaining("permission denied");
            assertThatThrownBy(new Database(mine.host(), mine.port(), mine.name(), mine.user(), "wrong")::connect)
                    .hasMessageContaining("password authentication failed");
        }
    }
}
