package dev.sluice.cli.doctor;

import dev.sluice.cli.stack.ServiceClasses;
import dev.sluice.embedded.Jit;
import dev.sluice.embedded.Program;
import dev.sluice.settings.S3Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Tries the bucket with the reporter's own code, in a process of its own: the SDK would slow every command's start. */
final class BucketCheck {
    private static final int PATIENCE_SECONDS = 45;
    private static final String SUBJECT = "bucket";

    private BucketCheck() {}

    static Finding of(Path config, S3Settings s3) {
        // In a session of its own, so that Ctrl-C lets it remove its object.
        List<String> command = new ArrayList<>(List.of("setsid", "--wait"));
        command.addAll(Program.java(
                "128m",
                Jit.QUICK,
                new ServiceClasses("reporter")
                        .javaArguments("dev.sluice.reporter.store.BucketTrial", config.toString())));
        try {
            Process trial = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!trial.onExit()
                    .thenApply(ended -> true)
                    .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join()) {
                trial.destroyForcibly();
                return Finding.unknown(
                        SUBJECT,
                        "it did not answer within " + PATIENCE_SECONDS + " s",
                        "Check s3.endpoint, and this machine's way to it.");
            }
            return trial.exitValue() == 0
                    ? Finding.ok(SUBJECT, s3.bucket() + " takes an object, gives it back and removes it")
                    : Finding.failed(
                            SUBJECT,
                            new String(trial.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip(),
                            "Check s3.endpoint and s3.region, that the bucket exists, and that the key may list it and",
                            "its multipart uploads, and put, get and delete objects.");
        } catch (IOException e) {
            return Finding.unknown(SUBJECT, e.getMessage());
        }
    }
}
