package dev.sluice.yaml;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that a misspelt one was meant to be. */
public final class Suggestion {
    private static final int MAX_LISTED = 12;
    /** The JDK takes quadratic time to change the case of some letters. */
    private static final int MAX_COMPARED = 200;

    private Suggestion() {}

    public static Optional<String> nearest(String word, Collection<String> known) {
        if (word.length() > MAX_COMPARED) {
            return Optional.empty();
        }
        String typed = word.toLowerCase(Locale.ROOT);
        LevenshteinDistance distance = new LevenshteinDistance(word.length() < 4 ? 1 : word.length() < 12 ? 2 : 3);
        Function<String, Integer> edits = candidate -> distance.apply(typed, candidate.toLowerCase(Locale.ROOT));
        return known.stream()
                .filter(candidate -> candidate.length() <= MAX_COMPARED && edits.apply(candidate) >= 0)
                .min(Comparator.comparing(edits));
    }

    /** The word in quotes, then the nearest known word, or else all of them if they are few. */
    public static String describe(String word, Collection<String> known) {
        boolean listable = !known.isEmpty() && known.size() <= MAX_LISTED;
        return Scalars.quote(word)
                + nearest(word, known)
                        .map(meant -> "; did you mean '" + meant + "'?")
                        .orElse(listable ? "; expected one of " + String.join(", ", known) : "");
    }
}
