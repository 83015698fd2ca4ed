package dev.sluice.reporter;

import dev.sluice.embedded.Folders;
import dev.sluice.kit.github.StandInGitHub;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A stand-in GitHub, and a sluice.yml that names it. */
public final class GitHubResource implements QuarkusTestResourceLifecycleManager {
    static final String SEES_ALL = "a-token-that-sees-every-repository";
    static final String SEES_SOME = "a-token-that-sees-some-repositories";

    static final String SERVICE_TOKEN = "the-token-with-which-services-call-each-other";
    static final String PUBLIC_URL = "https://sluice.example.org";
    static final String PUBLIC_REPOSITORY = "open/source";

    private Path folder;
    private StandInGitHub github;

    @Override
    public Map<String, String> start() {
        try {
            folder = Files.createTempDirectory("sluice-reporter");
            github = StandInGitHub.start(folder);
            Files.writeString(folder.resolve("all.token"), SEES_ALL);
            Files.writeString(folder.resolve("some.token"), SEES_SOME);
            Path serviceToken = Files.writeString(folder.resolve("service.token"), SERVICE_TOKEN);
            Path settings = Files.writeString(
                    folder.resolve("sluice.yml"), github.settings() + """
                    api-tokens:
                      all: {token-file: all.token, role: read}
                      some: {token-file: some.token, role: read, repositories: ["Team_A/*", team-b/one]}
                    clusters:
                      ruby: {type: host, root: /nonexistent, credit: Computed at the Example Centre}
                      jade: {type: host, root: /nonexistent/jade, paused: true}
                    public-url: %s
                    retention: 9999d # The tests have fixed dates.
                    repositories:
                      %s: {clusters: [ruby], pages: public}
                    """.formatted(PUBLIC_URL, PUBLIC_REPOSITORY));
            return Map.of("sluice.config", settings.toString(), "sluice.service-token-file", serviceToken.toString());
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
        github.close();
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
