package dev.sluice.e2e.deployed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One {@code sluice serve}. */
record Instance(String name, SluiceCommand command, Endpoint api, Path data) implements AutoCloseable {
    void awaitReady() throws IOException {
        await("200", () -> String.valueOf(api.get("/q/health/ready").statusCode()));
    }

    /** Until its status is just this, such as "desk=standby ruby=owner". */
    void awaitRoles(String roles) throws IOException {
        await(roles, this::roles);
    }

    String roles() {
        return api.read("/api/v1/status", JsonNode.class)
                .path("clusters")
                .valueStream()
                .map(cluster ->
                        cluster.path("name").asText() + (cluster.path("standby").asBoolean() ? "=standby" : "=owner"))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    private void await(String wanted, Supplier<String> look) throws IOException {
        Await.until(
                name + " says " + wanted,
                () -> orFailure(look),
                seen -> seen.equals(wanted) || !command.process().isAlive());
        if (!command.process().isAlive()) {
            throw new AssertionError(name + " ended:\n" + command.output());
        }
    }

    private static String orFailure(Supplier<String> look) {
        try {
            return look.get();
        } catch (CompletionException | AssertionError e) {
            return e.toString();
        }
    }

    void signal(String signal) throws IOException {
        Sshd.run("kill", "-" + signal, String.valueOf(command.process().pid()));
    }

    @Override
    public void close() throws IOException {
        command.process().destroyForcibly();
        command.close();
    }
}
