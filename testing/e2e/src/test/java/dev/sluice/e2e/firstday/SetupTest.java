package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Json;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupTest {
    private static final String OPTIONS = "--public-url https://ci.example.org --root /shared/ci --repository ";

    @TempDir
    Path folder;

    private Path site;
    private StandInGitHub github;

    @BeforeEach
    void start() {
        site = folder.resolve("site");
        github = StandInGitHub.start(folder.resolve("github"));
    }

    @AfterEach
    void stop() {
        github.close();
    }

    @Test
    void anOrganisationGetsAPrivateAppWithTheLeastPermissionsAndOnlyTheRightStateCounts() throws Exception {
        try (SluiceCommand setup = setup(OPTIONS + "acme/* --org --ssh ci@login.example.org:2222 --account 007")) {
            URI page = Visitor.pageOf(setup);
            assertThat(Visitor.get(page.resolve("/")).statusCode()).isEqualTo(403);
            Visitor.Form form = Visitor.formAt(page);
            assertThat(form.action()).hasPath("/organizations/acme/settings/apps/new");
            JsonNode manifest = Json.MAPPER.readTree(form.manifest());
            assertThat(manifest.get("public")).hasToString("false");
            assertThat(manifest.at("/hook_attributes/url").asText())
                    .isEqualTo("https://ci.example.org/webhooks/github");
            assertThat(manifest.get("default_permissions").toString().replace("\"", ""))
                    .isEqualTo(
                            "{checks:write,contents:read,issues:read,merge_queues:read,metadata:read,pull_requests:write}");
            assertThat(manifest.get("default_events").toString().replace("\"", ""))
                    .isEqualTo("[issue_comment,merge_group,pull_request,push]");

            URI back = form.submit();
            assertThat(Visitor.get(URI.create(back + "0")).statusCode()).isEqualTo(403);
            assertThat(site).isEmptyDirectory();
            String installLink = github.webUrl() + "/apps/sluice/installations/new";
            assertThat(Visitor.get(back).body()).contains(installLink);

            assertThat(Shell.succeeded(setup.result()))
                    .contains("ssh -N -L %s:127.0.0.1:%s ".formatted(page.getPort(), page.getPort()))
                    .containsSubsequence(
                            "1. Install", installLink, "-p 2222 ci@login.example.org", "sluice doctor", "sluice up")
                    .doesNotContain(
                            "PRIVATE KEY",
                            github.webhookSecret(),
                            Files.readString(site.resolve("admin.token")).strip());
            assertThat(setup.result().err()).isEmpty();
        }
        assertThat(site.resolve("app.pem")).hasSameTextualContentAs(github.privateKeyFile());
        assertThat(site.resolve("webhook.secret")).hasSameTextualContentAs(github.webhookSecretFile());
        assertThat(site.resolve("sluice.yml"))
                .content()
                .contains("app-id: 4242", "api-url: " + github.apiUrl(), "account: \"007\"");
        for (String name : List.of("app.pem", "webhook.secret", "admin.token", "sluice.yml")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(site.resolve(name))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aCodeFinishesASetupThatGitHubBrokeOffAndAMissingSecretIsMade() throws Exception {
        String code;
        String oldSecret = github.webhookSecret();
        github.registerWithoutSecret();
        github.failNext("POST /app-manifests/{code}/conversions", new Fault.ServerError());
        try (SluiceCommand setup = setup(OPTIONS + "acme/rocket")) {
            Visitor.Form form = Visitor.formAt(Visitor.pageOf(setup));
            assertThat(form.action()).hasPath("/settings/apps/new");
            assertThat(Visitor.get(form.submit()).statusCode()).isEqualTo(500);
            assertThat(setup.result().status()).isEqualTo(3);
            code = Visitor.find("--code (\\w+)", setup.result().err());
        }

        Result finished = finish(OPTIONS + "acme/rocket --code " + code);

        Shell.succeeded(finished);
        assertThat(finished.err()).contains("belongs to operator, so acme cannot install it");
        assertThat(Files.readString(site.resolve("webhook.secret")).strip())
                .isEqualTo(github.webhookSecret())
                .isNotEqualTo(oldSecret);
    }

    @Test
    void noFileIsReplacedAndTheKeyIsKeptEvenSo() throws Exception {
        try (SluiceCommand setup = setup(OPTIONS + "operator/rocket")) {
            URI back = Visitor.formAt(Visitor.pageOf(setup)).submit();
            Files.writeString(site.resolve("app.pem"), "another key");
            Visitor.get(back);

            assertThat(setup.result().status()).isEqualTo(3);
            assertThat(Path.of(
                            Visitor.find("Its text is in (\\S+)", setup.result().err())))
                    .hasSameTextualContentAs(github.privateKeyFile());
        }
        assertRefused(OPTIONS + "operator/rocket", "setup replaces no file");
        assertThat(site.resolve("app.pem")).hasContent("another key");
    }

    @Test
    void badOptionsAreRefusedBeforeAnAppIsMade() throws Exception {
        assertRefused(OPTIONS.replace("/shared/ci", "relative") + "acme/rocket", "an absolute path");
        assertRefused(OPTIONS.replace("ci.example.org", "localhost:8080") + "acme/rocket", "GitHub refuses webhooks");
        assertRefused(OPTIONS + "acme/rocket --repository other/rocket", "one owner");
        assertThat(github.calls()).isEmpty();
        assertRefused(OPTIONS + "acme/rocket --code stale", "A code works once");
        assertThat(site).isEmptyDirectory();
    }

    private void assertRefused(String options, String words) throws Exception {
        Result result = finish(options);
        assertThat(result.err()).contains(words).doesNotContain("\tat ");
        assertThat(result.status()).isEqualTo(2);
    }

    private Result finish(String options) throws Exception {
        try (SluiceCommand setup = setup(options)) {
            return setup.result();
        }
    }

    private SluiceCommand setup(String options) throws IOException {
        return new SluiceCommand(
                folder,
                Map.of(),
                List.of(("setup --dir site --github-url " + github.webUrl() + " " + options).split(" ")));
    }
}
