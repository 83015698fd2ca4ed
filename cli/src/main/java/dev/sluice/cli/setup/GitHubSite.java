package dev.sluice.cli.setup;

import dev.sluice.cli.Failure;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;

/** A GitHub, by the address that a browser shows. */
record GitHubSite(URI web) {
    static final String PUBLIC = "https://github.com";

    static GitHubSite at(String url) {
        if (!url.matches("https?://[A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?/?")) {
            throw Failure.usage(
                    "--github-url must be a URL with no path, such as https://github.example.org, not " + url);
        }
        return new GitHubSite(URI.create(url.replaceFirst("/$", "").toLowerCase(Locale.ROOT)));
    }

    /** GitHub's own cloud has the API on a host apart, and Enterprise Server under a path. */
    URI api() {
        String host = web.getAuthority();
        return URI.create(
                host.equals("github.com") || host.endsWith(".ghe.com") ? "https://api." + host : web + "/api/v3");
    }

    /** @param organisation absent for the account of whoever is signed in */
    String appSettings(Optional<String> organisation) {
        return web + organisation.map(name -> "/organizations/" + name).orElse("") + "/settings/apps";
    }
}
