package dev.sluice.cli.doctor;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Terminal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** @param remedy lines that say what to do, or none */
record Finding(Status status, String subject, String text, List<String> remedy) {
    /** From the best to the worst. */
    enum Status {
        OK("ok", Exit.OK),
        NOTE("note", Exit.OK),
        /** It could not be checked. */
        UNKNOWN("UNKNOWN", Exit.INFRASTRUCTURE),
        FAILED("FAILED", Exit.FAILED);

        final String word;
        final Exit exit;

        Status(String word, Exit exit) {
            this.word = word;
            this.exit = exit;
        }
    }

    static Finding ok(String subject, String text) {
        return new Finding(Status.OK, subject, text, List.of());
    }

    static Finding note(String subject, String text, String... remedy) {
        return new Finding(Status.NOTE, subject, text, List.of(remedy));
    }

    static Finding unknown(String subject, @Nullable String text, String... remedy) {
        return new Finding(Status.UNKNOWN, subject, String.valueOf(text), List.of(remedy));
    }

    static Finding failed(String subject, @Nullable String text, String... remedy) {
        return new Finding(Status.FAILED, subject, String.valueOf(text), List.of(remedy));
    }

    boolean isOk() {
        return status == Status.OK;
    }

    Stream<String> lines() {
        return Stream.concat(
                        Stream.of("  %-8s %s: %s".formatted(status.word, subject, text)),
                        remedy.stream().map(line -> " ".repeat(11) + line))
                .map(Terminal::plain);
    }
}
