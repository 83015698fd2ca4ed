package dev.sluice.reporter.access;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.settings.Settings;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Absolute links that open one run's pages without signing in. They never change, and need a public-url. */
@Singleton
public final class Links {
    static final String PARAMETER = "sig";

    private final Settings settings;
    private final Signer signer;

    Links(Settings settings, Signer signer) {
        this.settings = settings;
        this.signer = signer;
    }

    public Optional<URI> run(RunId run) {
        return signed(run, "");
    }

    public Optional<URI> log(AttemptId attempt) {
        return signed(attempt.run(), "/logs/" + attempt);
    }

    boolean opens(RunId run, @Nullable String signature) {
        return signer.hasSigned(pathOf(run), signature);
    }

    static String pathOf(RunId run) {
        return "/runs/" + run;
    }

    private Optional<URI> signed(RunId run, String below) {
        return settings.publicUrl()
                .map(site -> site.resolve(pathOf(run) + below + "?" + PARAMETER + "=" + signer.sign(pathOf(run))));
    }
}
