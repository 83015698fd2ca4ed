package dev.sluice.pipeline.plan;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.yaml.Scalars;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Globs on whole cell names, with colons between them. One that starts with a minus excludes, and wins. */
record JobFilter(List<Pattern> wanted, List<Pattern> unwanted) {
    private static final int MAX_LENGTH = 2_000;

    /** Throws {@link IllegalArgumentException}. */
    static JobFilter parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("the job filter is longer than the limit of 2,000 characters");
        }
        List<Pattern> wanted = new ArrayList<>();
        List<Pattern> unwanted = new ArrayList<>();
        for (String glob : new LinkedHashSet<>(List.of(text.split(":", -1)))) {
            if (glob.startsWith("-")) {
                unwanted.add(compile(glob.substring(1)));
            } else {
                wanted.add(compile(glob));
            }
        }
        return new JobFilter(wanted, unwanted);
    }

    boolean takes(String name) {
        return (wanted.isEmpty() || wanted.stream().anyMatch(glob -> glob.matches(name)))
                && unwanted.stream().noneMatch(glob -> glob.matches(name));
    }

    private static Pattern compile(String glob) {
        StringBuilder regex = new StringBuilder();
        int at = 0;
        while (at < glob.length()) {
            int character = glob.codePointAt(at);
            int close = character == '[' ? glob.indexOf(']', at + 2) : -1;
            if (close >= 0) {
                regex.append(set(glob.substring(at + 1, close)));
                at = close + 1;
            } else {
                regex.append(character == '*' ? ".*" : character == '?' ? "." : literal(character));
                at += Character.charCount(character);
            }
        }
        try {
            return Pattern.compile(regex.toString(), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "the job filter " + Scalars.quote(glob) + " has an " + e.getDescription(), e);
        }
    }

    private static String set(String members) {
        boolean negated = members.startsWith("!") && members.length() > 1;
        return members.codePoints()
                .skip(negated ? 1 : 0)
                .mapToObj(character -> character == '-' ? "-" : literal(character))
                .collect(Collectors.joining("", negated ? "[^" : "[", "]"));
    }

    private static String literal(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }
}
