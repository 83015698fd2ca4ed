package dev.sluice.cli.doctor;

import dev.sluice.github.AppNeeds;
import dev.sluice.github.HookDelivery;
import dev.sluice.github.Registration.App;
import dev.sluice.github.Registration.Installation;
import dev.sluice.settings.RepositoryPattern;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Judges what GitHub says of the App. */
final class AppFindings {
    /** The App's tokens bear a minute either way, and a clock that is half way there needs mending. */
    private static final int MAX_SKEW_SECONDS = 30;

    private static final String PAGE = "On the App's settings page, under Permissions & events, ";

    private AppFindings() {}

    static Finding clock(Duration lead) {
        long seconds = lead.abs().toSeconds();
        return seconds <= MAX_SKEW_SECONDS
                ? Finding.ok("clock", "it agrees with GitHub's")
                : Finding.failed(
                        "clock",
                        "it is " + seconds + " s " + (lead.isNegative() ? "behind" : "ahead of")
                                + " GitHub's, which refuses the App from 60 s on",
                        "Set this machine's clock, as with: timedatectl set-ntp true");
    }

    static List<Finding> permissions(App app) {
        List<Finding> faults = AppNeeds.lacking(app.permissions()).stream()
                .map(name -> Finding.failed(
                        "permission",
                        "the App lacks " + access(name),
                        PAGE + "give it " + access(name) + ".",
                        "Each installation's owner must then accept that."))
                .toList();
        return faults.isEmpty()
                ? List.of(Finding.ok("permissions", String.join(", ", AppNeeds.PERMISSIONS.keySet())))
                : faults;
    }

    static List<Finding> events(App app) {
        List<Finding> faults = AppNeeds.EVENTS.stream()
                .filter(event -> !app.events().contains(event))
                .map(event -> Finding.failed(
                        "event",
                        "the App does not get " + event,
                        PAGE + "subscribe to " + event.replace('_', ' ') + "."))
                .toList();
        return faults.isEmpty() ? List.of(Finding.ok("events", String.join(", ", AppNeeds.EVENTS))) : faults;
    }

    static Finding webhook(Optional<String> url, Optional<URI> publicUrl) {
        String expected = publicUrl.map(URI::toString).orElse("https://HOST") + AppNeeds.WEBHOOK_PATH;
        String remedy = "On the App's settings page, make the webhook active, with the URL " + expected;
        if (url.isEmpty() || !url.get().endsWith(AppNeeds.WEBHOOK_PATH)) {
            return Finding.failed(
                    "webhook", url.map(wrong -> "it goes to " + wrong).orElse("the App has none"), remedy);
        }
        return publicUrl.isEmpty() || url.get().equalsIgnoreCase(expected)
                ? Finding.ok("webhook", "it goes to " + url.get())
                : Finding.note(
                        "webhook",
                        "it goes to " + url.get() + ", which is not below public-url",
                        "That is right only if both lead to Sluice. If not:",
                        remedy);
    }

    /** No more than a note, since the fault may have been mended since, and the first one comes before Sluice is up. */
    static Finding delivery(HookDelivery last) {
        String text = "the last one, at " + last.deliveredAt() + ", ";
        if (last.statusCode() / 100 == 2) {
            return Finding.ok("delivery", text + "arrived");
        }
        return Finding.note(
                "delivery",
                text + "failed with status " + last.statusCode(),
                last.statusCode() == 401
                        ? "Paste the text of github.webhook-secret-file as the webhook's secret, on the App's settings page."
                        : "Start Sluice, and let the webhook's URL lead to it. Until then, runs start up to 2 minutes late.");
    }

    static Finding installation(App app, RepositoryPattern repository, Optional<Installation> found) {
        if (found.isEmpty()) {
            return Finding.failed(
                    repository.text(),
                    "the App is not installed there, or the name is wrong",
                    "Install it: " + app.htmlUrl() + "/installations/new");
        }
        Installation installation = found.get();
        if (installation.suspendedAt() != null) {
            return Finding.failed(
                    repository.text(), "the installation is suspended", "Unsuspend it: " + installation.htmlUrl());
        }
        List<String> appLacks = AppNeeds.lacking(app.permissions());
        String unaccepted = AppNeeds.lacking(installation.permissions()).stream()
                .filter(name -> !appLacks.contains(name))
                .map(AppFindings::access)
                .collect(Collectors.joining(", "));
        return unaccepted.isEmpty()
                ? Finding.ok(repository.text(), "the App is installed")
                : Finding.failed(
                        repository.text(),
                        "the installation lacks " + unaccepted,
                        "Accept the App's new permissions: " + installation.htmlUrl());
    }

    private static String access(String permission) {
        return AppNeeds.PERMISSIONS.get(permission) + " access to " + permission.replace('_', ' ');
    }
}
