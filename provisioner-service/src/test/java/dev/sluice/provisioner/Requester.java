package dev.sluice.provisioner;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.AttemptSpec.Source;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Topics;
import dev.sluice.slurm.SlurmOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Plays admission and the scheduler towards the provisioner, and looks into what it makes. */
public abstract class Requester {
    protected static final String GIT_REFS = "GET /{owner}/{repo}.git/info/refs";
    protected static final String LFS_RULE = "*.bin filter=lfs diff=lfs merge=lfs -text\r\n";
    protected static final String LFS_POINTER =
            "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0".repeat(64) + "\nsize 12345\n";

    protected Topics topics;
    protected Surroundings around;

    protected HostedRepository repository(String name, Map<String, String> files) {
        return around.github.createRepository("acme/" + name, files);
    }

    protected static AttemptSpec spec(HostedRepository repository, String cluster) {
        return spec(repository, repository.head("main"), repository.head("main"), cluster);
    }

    protected static AttemptSpec spec(HostedRepository repository, String sha, String control, String cluster) {
        return spec(
                new Repository(repository.name(), repository.installation()),
                new Source(repository.gitUrl(), new Sha(sha), new Sha(control)),
                cluster);
    }

    protected static AttemptSpec localSpec(Path checkout, String sha) {
        return spec(
                new Repository("local/checkout", null),
                new Source(checkout.toUri(), new Sha(sha), new Sha(sha)),
                "alpha");
    }

    protected static AttemptSpec spec(Repository repository, Source source, String cluster) {
        return new AttemptSpec(
                repository,
                source,
                Trust.BRANCH,
                cluster,
                SlurmOptions.NONE,
                Work.of(List.of()),
                List.of(),
                Provision.PLAIN);
    }

    protected AttemptId request(AttemptSpec spec) {
        return request(new AttemptId(RunId.random(), 0, 1), spec);
    }

    protected AttemptId request(AttemptId attempt, AttemptSpec spec) {
        topics.publish(new AttemptRequested(attempt, spec));
        return attempt;
    }

    protected WorkspaceReady ready(AttemptId attempt) {
        return answer(attempt, WorkspaceReady.class);
    }

    protected WorkspaceFailed failed(AttemptId attempt) {
        return answer(attempt, WorkspaceFailed.class);
    }

    protected <E extends WorkspaceEvent> E answer(AttemptId attempt, Class<E> expected) {
        WorkspaceEvent answer =
                topics.await(WorkspaceEvent.class, event -> event.attempt().equals(attempt));
        assertThat(answer).isInstanceOf(expected);
        return expected.cast(answer);
    }

    protected static String status(String cluster, String field) {
        return given().auth()
                .oauth2(Surroundings.TOKEN)
                .get("/api/v1/status")
                .jsonPath()
                .getString("clusters.find { it.name == '" + cluster + "' }." + field);
    }

    protected static Path ownFolder(WorkspaceReady ready) {
        return Path.of(ready.path()).getParent().getParent().getParent();
    }

    /** Both clusters have the same user and the same disk. */
    protected String inside(WorkspaceReady ready, String script) {
        return around.alpha.asUser("set -e; cd " + ready.path() + "\n" + script);
    }

    protected static String commit(Path checkout, String changes) throws Exception {
        return shell(
                checkout, "git init -q\n" + changes + "\ngit add -A && git commit -qm Change && git rev-parse HEAD");
    }

    public static String shell(Path folder, String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script).directory(folder.toFile());
        builder.environment()
                .putAll(Map.of(
                        "HOME", folder.toString(),
                        "GIT_AUTHOR_NAME", "Test",
                        "GIT_COMMITTER_NAME", "Test",
                        "EMAIL", "test@example.org"));
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    protected static AttemptSpec with(AttemptSpec spec, Provision provision) {
        return new AttemptSpec(
                spec.repository(),
                spec.source(),
                spec.trust(),
                spec.cluster(),
                spec.slurm(),
                spec.work(),
                List.of(),
                provision);
    }

    protected static AttemptSpec fromFork(AttemptSpec spec) {
        return new AttemptSpec(
                spec.repository(),
                spec.source(),
                Trust.FORK,
                spec.cluster(),
                spec.slurm(),
                spec.work(),
                List.of(),
                spec.provision());
    }

    /** The attempt's provisioning log, once it is closed. */
    protected String log(AttemptId attempt) {
        topics.await(LogChunk.class, chunk -> chunk.attempt().equals(attempt) && chunk.last());
        return topics.all(LogChunk.class, chunk -> chunk.attempt().equals(attempt)).stream()
                .map(chunk -> new String(chunk.bytes(), UTF_8))
                .collect(joining());
    }

    protected String asUser(String script) {
        return around.alpha.asUser(script);
    }
}
