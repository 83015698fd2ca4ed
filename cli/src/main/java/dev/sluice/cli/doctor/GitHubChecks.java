package dev.sluice.cli.doctor;

import dev.sluice.github.GitHubFailure;
import dev.sluice.github.Registration;
import dev.sluice.settings.GitHubSettings;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import java.util.Optional;
import java.util.function.Consumer;

/** Asks GitHub about the App. {@link AppFindings} judges the answers. */
record GitHubChecks(Settings settings, GitHubSettings github, Consumer<Finding> report) {
    private static final String NEW_KEY = "Generate a private key on the App's settings page, and save it as ";

    void run() {
        try {
            Registration registration = new Registration(github);
            signIn(registration).ifPresent(app -> examine(registration, app));
        } catch (InvalidSettings e) {
            report.accept(Finding.failed(
                    "key", e.getMessage(), NEW_KEY + github.privateKey().path()));
        } catch (GitHubFailure e) {
            report.accept(Finding.unknown(
                    "API", e.getMessage(), "Check github.api-url and this machine's way to it, then try again."));
        }
    }

    private Optional<Registration.App> signIn(Registration registration) {
        try {
            Registration.App app = registration.app();
            report.accept(Finding.ok("key", "it is that of App " + github.appId() + ", " + app.name()));
            registration.clockLead().map(AppFindings::clock).ifPresent(report);
            return Optional.of(app);
        } catch (GitHubFailure.Refused | GitHubFailure.NotFound e) {
            // A wrong clock gets a right key refused.
            report.accept(registration
                    .clockLead()
                    .map(AppFindings::clock)
                    .filter(clock -> !clock.isOk())
                    .orElse(Finding.failed(
                            "key",
                            e.getMessage(),
                            "The key is not that of App " + github.appId() + " at " + github.apiUrl() + ".",
                            "Compare github.app-id with the App ID on the App's settings page. If they agree:",
                            NEW_KEY + github.privateKey().path())));
            return Optional.empty();
        }
    }

    private void examine(Registration registration, Registration.App app) {
        AppFindings.permissions(app).forEach(report);
        AppFindings.events(app).forEach(report);
        Optional<String> webhook = registration.webhookUrl();
        report.accept(AppFindings.webhook(webhook, settings.publicUrl()));
        webhook.flatMap(url -> registration.lastDelivery())
                .map(AppFindings::delivery)
                .ifPresent(report);
        for (RepositorySettings repository : settings.repositories()) {
            report.accept(AppFindings.installation(
                    app, repository.pattern(), registration.installationOn(repository.pattern())));
        }
    }
}
