package dev.sluice.pipeline;

import dev.sluice.pipeline.expression.Variables;
import dev.sluice.pipeline.job.Names;
import dev.sluice.yaml.Scalars;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Keeps a pipeline's name apart from those that Sluice derives, so that no file can pose as another's run or job. */
final class CheckName {
    private static final Pattern ONE_LINE = Pattern.compile("[^\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]+");
    private static final Pattern DERIVED = Pattern.compile(
            "(^| )/( |$)|\\((pull.request|comment|push|merge.group|schedule|manual)\\)$", Pattern.CASE_INSENSITIVE);

    private CheckName() {}

    static String checked(String name) {
        // Joiners are part of some scripts and emoji. They do not show, so they cannot set a name apart.
        String visible = Variables.literal(name).replaceAll("[\\u200C\\u200D]", "");
        if (name.length() > Names.MAX_LENGTH || !ONE_LINE.matcher(visible).matches()) {
            throw Scalars.expected("one line of up to 100 characters, none of them invisible", name);
        }
        String seen = Normalizer.normalize(visible, Normalizer.Form.NFKC);
        if (!seen.equals(seen.strip())) {
            throw Scalars.expected("a name with no space at either end", name);
        }
        if (DERIVED.matcher(seen).find()) {
            throw new IllegalArgumentException(Scalars.quote(name)
                    + " looks like a name that Sluice derives: it may not hold ' / ', or end in a trigger in brackets");
        }
        return name;
    }

    /** For the check that reports a file whose own name is refused. */
    static String standIn(String key) {
        String plain = key.replaceAll("[^\\w.-]", "_");
        return plain.substring(0, Math.min(plain.length(), 100));
    }
}
