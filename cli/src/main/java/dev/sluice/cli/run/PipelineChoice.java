package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and validates the pipeline before anything starts, so that a mistake costs no wait. */
final class PipelineChoice {
    private record Listed(String key, String path, String blob, long size) {}

    private static final Pattern LISTING = Pattern.compile("100\\d+ blob (\\w+) +(\\d+)\t([^\0]+)");

    private PipelineChoice() {}

    /** The key of the wanted pipeline, which may be given by key or by file, or of the only one. */
    static String checked(Source source, @Nullable String wanted) throws IOException, InterruptedException {
        Listed file = choose(list(source), wanted);
        if (file.size() > Yaml.MAX_BYTES) {
            throw Failure.usage(file.path() + " is larger than " + Yaml.MAX_BYTES + " bytes");
        }
        byte[] bytes = source.git().bytes(new byte[0], "cat-file", "blob", file.blob());
        Parsed<Pipeline> parsed = PipelineFile.parse(file.path(), bytes);
        if (parsed instanceof Parsed.Invalid<Pipeline> invalid) {
            invalid.faults().forEach(fault -> System.err.println(Terminal.plain(fault.toString())));
            throw Failure.usage(file.path() + " is not valid");
        }
        return file.key();
    }

    private static List<Listed> list(Source source) throws IOException, InterruptedException {
        String listing =
                source.git().text("ls-tree", "--long", "-z", source.sha().value(), PipelineFile.FOLDER + "/");
        return Stream.of(listing.split("\0"))
                .map(LISTING::matcher)
                .filter(Matcher::matches)
                .flatMap(entry -> PipelineFile.keyOf(entry.group(3))
                        .map(key -> new Listed(key, entry.group(3), entry.group(1), Long.parseLong(entry.group(2))))
                        .stream())
                .toList();
    }

    private static Listed choose(List<Listed> files, @Nullable String wanted) {
        if (files.isEmpty()) {
            throw Failure.usage(
                    "the commit to run has no .sluice/NAME.yml. If yours is not committed, --dirty includes it");
        }
        String keys = files.stream().map(Listed::key).collect(Collectors.joining(", "));
        if (wanted == null) {
            if (files.size() > 1) {
                throw Failure.usage("name the pipeline to run: " + keys);
            }
            return files.get(0);
        }
        String key = PipelineFile.keyOf(wanted).orElse(wanted);
        return files.stream()
                .filter(file -> file.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Failure.usage("the commit to run has no pipeline '" + key + "', only: " + keys));
    }
}
