package dev.sluice.admission;

import dev.sluice.embedded.Folders;
import dev.sluice.kit.github.StandInGitHub;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The stand-in GitHub, and a sluice.yml that points to it. Each token's text is its name. */
public final class World implements QuarkusTestResourceLifecycleManager {
    private Path folder;
    private StandInGitHub github;

    @Override
    public Map<String, String> start() {
        try {
            folder = Files.createTempDirectory("sluice-admission");
            github = StandInGitHub.start(folder.resolve("github"));
            for (String token : List.of("ops", "viewer", "narrow", "admin", "local")) {
                Files.writeString(folder.resolve(token), token);
            }
            Path settings = Files.writeString(folder.resolve("sluice.yml"), github.settings() + """
                    api-tokens:
                      ops: {token-file: ops, role: run}
                      viewer: {token-file: viewer, role: read}
                      admin: {token-file: admin, role: admin}
                      narrow: {token-file: narrow, role: run, repositories: [acme/elsewhere]}
                    clusters:
                      alpha: {root: /alpha, slurm: {account: ci}, forks-share-account: true, allow: {max-nodes: 4}}
                      beta: {root: /beta, labels: [a100]}
                      theirs: {root: /theirs}
                    repositories:
                      acme/*: {clusters: [alpha, beta]}
                      strict/*: {clusters: [alpha], pipelines-from: default-branch, kafka-requests: true}
                    """);
            return Map.of(
                    "sluice.config", settings.toString(),
                    "sluice.local-token-file", folder.resolve("local").toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(github, new TestInjector.MatchesType(StandInGitHub.class));
    }

    @Override
    public void stop() {
        try {
            github.close();
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
