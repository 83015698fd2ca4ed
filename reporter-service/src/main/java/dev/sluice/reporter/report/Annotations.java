package dev.sluice.reporter.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.api.TestCase;
import dev.sluice.github.CheckRun;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes on lines of the code. GitHub shows their words as plain text. */
public final class Annotations {
    /** What one request takes, so annotations never cost a write of their own. */
    public static final int MAX_PER_CHECK = CheckRun.MAX_ANNOTATIONS_PER_CALL;

    private static final int MAX_MESSAGE_BYTES = 4_000;

    private Annotations() {}

    /** Those of the wanted that the check lacks and has room for. GitHub appends annotations, and removes none. */
    public static List<CheckRun.Annotation> missing(
            List<CheckRun.Annotation> wanted, List<CheckRun.Annotation> present) {
        Set<String> seen = present.stream().map(Annotations::identity).collect(Collectors.toCollection(HashSet::new));
        return wanted.stream()
                .filter(annotation -> seen.add(identity(annotation)))
                .limit(Math.max(0, MAX_PER_CHECK - present.size()))
                .toList();
    }

    static List<CheckRun.Annotation> limit(Stream<CheckRun.Annotation> all) {
        return missing(all.toList(), List.of());
    }

    static CheckRun.Annotation at(String file, int line, String message) {
        return annotation(file, line, CheckRun.Level.FAILURE, null, message);
    }

    static Optional<CheckRun.Annotation> of(TestCase test) {
        String file = test.file();
        if (file == null || file.isBlank()) {
            return Optional.empty();
        }
        boolean flaky = test.outcome() == TestCase.Outcome.FLAKY;
        String message = Stream.of(
                        flaky ? "This test has both failed and passed on this commit." : null,
                        test.message(),
                        test.details())
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining("\n\n"));
        return Optional.of(annotation(
                file,
                Objects.requireNonNullElse(test.line(), 1),
                flaky ? CheckRun.Level.WARNING : CheckRun.Level.FAILURE,
                Report.asTitle(test.fullName()),
                message));
    }

    private static CheckRun.Annotation annotation(
            String file, int line, CheckRun.Level level, @Nullable String title, String message) {
        String words =
                message.lines().map(Markdown::visible).collect(joining("\n")).strip();
        return new CheckRun.Annotation(
                Markdown.visible(file),
                Math.max(1, line),
                Math.max(1, line),
                level,
                title,
                words.isEmpty() ? "Failed, with no message." : Markdown.cut(words, MAX_MESSAGE_BYTES));
    }

    /** A test is noted once, however its message differs among cells. */
    private static String identity(CheckRun.Annotation annotation) {
        String title = annotation.title();
        String words = title == null || title.isBlank() ? annotation.message() : title;
        return annotation.path() + ":" + annotation.startLine() + ":" + words.strip();
    }
}
