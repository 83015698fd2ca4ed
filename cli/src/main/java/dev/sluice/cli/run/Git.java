package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** The git command, in one folder. */
record Git(Path folder, Map<String, String> environment) {
    Git(Path folder) {
        this(folder, Map.of());
    }

    String text(String... arguments) throws IOException, InterruptedException {
        return new String(bytes(new byte[0], arguments), StandardCharsets.UTF_8).replaceFirst("\n$", "");
    }

    /** Empty when git says no. */
    Optional<String> ask(String... arguments) throws IOException, InterruptedException {
        try {
            return Optional.of(text(arguments));
        } catch (Failure refusal) {
            return Optional.empty();
        }
    }

    byte[] bytes(byte[] input, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile());
        // A git hook that calls Sluice has these set for its own repository.
        builder.environment()
                .keySet()
                .removeAll(
                        Set.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"));
        // Without this, even `git status` rewrites the user's index.
        builder.environment().put("GIT_OPTIONAL_LOCKS", "0");
        builder.environment().putAll(environment);
        Process git = builder.start();
        var errors = new java.util.concurrent.FutureTask<>(git.getErrorStream()::readAllBytes);
        new Thread(errors).start();
        try (OutputStream in = git.getOutputStream()) {
            in.write(input);
        }
        byte[] output = git.getInputStream().readAllBytes();
        try {
            if (git.waitFor() != 0) {
                throw Failure.usage("git " + arguments[0] + " failed in " + folder + ": "
                        + new String(errors.get(), StandardCharsets.UTF_8).strip());
            }
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
        return output;
    }
}
