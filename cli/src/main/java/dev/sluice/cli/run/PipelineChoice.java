package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import dev.sluice.cli.plan.Choices;
import dev.sluice.cli.plan.SampleEvent;
import dev.sluice.events.Trigger;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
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

    /** The wanted pipeline, which may be given by key or by file, or the only one. */
    static Pipeline checked(Source source, @Nullable String wanted) throws IOException, InterruptedException {
        Listed file = choose(list(source), wanted);
        if (file.size() > Yaml.MAX_BYTES) {
            throw Failure.usage(file.path() + " is larger than " + Yaml.MAX_BYTES + " bytes");
        }
        byte[] bytes = source.git().bytes(new byte[0], "cat-file", "blob", file.blob());
        Parsed<Pipeline> parsed = PipelineFile.parse(file.path(), bytes);
        if (parsed instanceof Parsed.Invalid<Pipeline> invalid) {
            throw Failure.faults(invalid.faults(), file.path() + " is not valid");
        }
        return parsed.readable().orElseThrow();
    }

    /** Throws what admission would refuse the run for, so that no stack is started in vain. */
    static void tryPlan(Source source, Pipeline pipeline, Choices choices) {
        SampleEvent.named(Trigger.MANUAL.word(), pipeline.on()).plan(pipeline, choices, path -> read(source, path));
    }

    private static Optional<byte[]> read(Source source, String path) {
        String object = source.sha().value() + ":" + path;
        try {
            Optional<Long> size = source.git().ask("cat-file", "-s", object).map(Long::valueOf);
            if (size.filter(bytes -> bytes > Yaml.MAX_BYTES).isPresent()) {
                throw Failure.usage(path + ": " + Yaml.TOO_LARGE);
            }
            return source.git().ask("cat-file", "-t", object).equals(Optional.of("blob"))
                    ? Optional.of(source.git().bytes(new byte[0], "cat-file", "blob", object))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.infrastructure("interrupted");
        }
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
