package dev.sluice.reporter.logs.text;

import dev.sluice.reporter.logs.Diagnostic;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the first distinct errors of compilers in the plain lines that it is given. */
public final class CompilerErrors {
    public static final int MOST = 50;

    private static final int LONGEST_LINE = 2000;

    /** A file's name has an ending, which a time of day has not. Spaces count only in what is clearly a path. */
    private static final String FILE = "(?<file>(?:[./][^:]*|[^:\\s]+)\\.[\\w+]{1,8})";

    private static final String LINE = "(?<line>[1-9]\\d{0,8})";
    private static final String COLUMN = "(?<column>\\d{1,9})";
    private static final String PLACE = FILE + ":" + LINE + "(?::" + COLUMN + ")?";
    private static final String MESSAGE = "(?<message>.+)";

    /** Those of gcc, clang, hipcc and javac; of nvcc; and of javac within Maven. */
    private static final List<Pattern> ONE_LINE = List.of(
            Pattern.compile(PLACE + ": (?:[fF]atal )?[eE]rror: " + MESSAGE),
            Pattern.compile(FILE + "\\(" + LINE + "(?:, ?" + COLUMN + ")?\\): (?:catastrophic )?error(?: #[\\w-]+)?: "
                    + MESSAGE),
            Pattern.compile("\\[ERROR] " + FILE + ":\\[" + LINE + "(?:," + COLUMN + ")?] " + MESSAGE));

    private static final Pattern FORTRAN_PLACE = Pattern.compile(PLACE + ":");
    private static final Pattern FORTRAN_MESSAGE = Pattern.compile("(?:Fatal )?Error: " + MESSAGE);
    private static final Pattern RUST_MESSAGE = Pattern.compile("error(?:\\[E\\d+])?: " + MESSAGE);
    private static final Pattern RUST_PLACE = Pattern.compile("--> " + PLACE);

    /** gfortran quotes the source between a place and its message. */
    private static final int FORTRAN_REACH = 12;

    private final SourcePaths paths = new SourcePaths();
    private final Set<Diagnostic> found = new LinkedHashSet<>();
    private String previous = "";
    private @Nullable Matcher fortranPlace;
    private int sinceFortranPlace;

    public void add(String plain) {
        if (found.size() == MOST) {
            return;
        }
        String line = shortened(plain.substring(TerminalLine.labelLength(plain)).strip());
        if (++sinceFortranPlace > FORTRAN_REACH || line.startsWith("Warning: ")) {
            fortranPlace = null;
        }
        // Most lines meet no pattern, which keeps the scan of a large log short.
        if (line.startsWith("--> ")) {
            match(RUST_MESSAGE, previous)
                    .ifPresent(message -> match(RUST_PLACE, line).ifPresent(place -> keep(place, message)));
        } else if (line.contains("rror") || line.startsWith("[ERROR]")) {
            readMessage(line);
        }
        if (line.endsWith(":")) {
            match(FORTRAN_PLACE, line).ifPresent(place -> {
                fortranPlace = place;
                sinceFortranPlace = 0;
            });
        } else if (line.contains("ing directory ")) {
            paths.follow(line);
        }
        previous = line;
    }

    public List<Diagnostic> all() {
        return List.copyOf(found);
    }

    private void readMessage(String line) {
        Matcher place = fortranPlace;
        Optional<Matcher> message = match(FORTRAN_MESSAGE, line);
        if (place != null && message.isPresent()) {
            keep(place, message.get());
            fortranPlace = null;
            return;
        }
        ONE_LINE.stream()
                .flatMap(pattern -> match(pattern, line).stream())
                .findFirst()
                .ifPresent(whole -> keep(whole, whole));
    }

    private void keep(Matcher place, Matcher message) {
        String column = place.group("column");
        paths.inRepository(place.group("file"))
                .ifPresent(file -> found.add(new Diagnostic(
                        file,
                        Integer.parseInt(place.group("line")),
                        column == null || Integer.parseInt(column) == 0 ? null : Integer.valueOf(column),
                        message.group("message"))));
    }

    private static Optional<Matcher> match(Pattern pattern, String line) {
        Matcher matcher = pattern.matcher(line);
        return matcher.matches() ? Optional.of(matcher) : Optional.empty();
    }

    private static String shortened(String line) {
        return line.length() <= LONGEST_LINE
                ? line
                : line.substring(0, LONGEST_LINE - (Character.isLowSurrogate(line.charAt(LONGEST_LINE)) ? 1 : 0));
    }
}
