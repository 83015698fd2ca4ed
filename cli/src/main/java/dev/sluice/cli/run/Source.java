package dev.sluice.cli.run;

import dev.sluice.events.Sha;
import java.nio.file.Path;

/** A commit, and the git repository on this machine that holds it. */
record Source(Path repository, Sha sha) {
    Git git() {
        return new Git(repository);
    }

    String url() {
        return repository.toUri().toString().replaceFirst("/$", "");
    }
}
