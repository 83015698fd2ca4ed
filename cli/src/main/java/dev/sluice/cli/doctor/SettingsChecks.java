package dev.sluice.cli.doctor;

import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** What is seen without a network, in settings that load. */
final class SettingsChecks {
    private SettingsChecks() {}

    static List<Finding> of(Settings settings) {
        List<Finding> findings = new ArrayList<>(List.of(Finding.ok("file", "it is valid")));
        // The checks of each login and of the bucket read their own files, and know better remedies.
        settings.secretFiles().stream()
                .filter(file ->
                        !file.key().startsWith("clusters.") && !file.key().startsWith("s3."))
                .forEach(file -> {
                    try {
                        file.read();
                    } catch (InvalidSettings e) {
                        findings.add(Finding.failed(
                                "secret",
                                e.getMessage(),
                                "Put the secret there, readable by the user who runs Sluice."));
                    }
                });
        if (settings.github().isEmpty()) {
            findings.add(Finding.note(
                    "github", "it is not set, so no pull request starts a run", "sluice setup makes an App."));
        } else if (settings.repositories().isEmpty()) {
            findings.add(Finding.failed(
                    "repositories",
                    "none is listed, so none is served",
                    "Add one: repositories: {OWNER/REPO: {clusters: [NAME]}}"));
        }
        if (settings.clusters().isEmpty()) {
            findings.add(
                    Finding.failed("clusters", "none is listed, so no job can run", "Add one; see docs/settings.md."));
        }
        return findings;
    }
}
