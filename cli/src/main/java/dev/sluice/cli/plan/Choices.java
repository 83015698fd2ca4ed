package dev.sluice.cli.plan;

import dev.sluice.cli.Failure;
import dev.sluice.yaml.Scalars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the caller of a run or a plan may choose. */
public final class Choices {
    @Option(names = "--input", paramLabel = "K=V", description = "Sets one of the pipeline's inputs.")
    private List<String> inputs = new ArrayList<>();

    @Option(
            names = "--jobs",
            paramLabel = "FILTER",
            parameterConsumer = NextWord.class,
            description = "Globs on cell names, split at ':'. One that starts with - excludes.")
    private @Nullable String jobs;

    @Option(names = "--cluster", paramLabel = "NAME", description = "Puts every job there, whatever its runs-on.")
    private @Nullable String cluster;

    public Map<String, String> inputs() {
        Map<String, String> values = new LinkedHashMap<>();
        for (String input : inputs) {
            int equals = input.indexOf('=');
            if (equals < 1 || values.put(input.substring(0, equals), input.substring(equals + 1)) != null) {
                throw Failure.usage("--input takes each input once, as NAME=VALUE, not " + Scalars.quote(input));
            }
        }
        return values;
    }

    public Optional<String> jobs() {
        return Optional.ofNullable(jobs);
    }

    public Optional<String> cluster() {
        return Optional.ofNullable(cluster);
    }

    /** Left to itself, picocli takes a filter such as -huge* for the option -h. */
    static final class NextWord implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            if (words.isEmpty() || option.getValue() != null) {
                throw new ParameterException(command.commandLine(), "--jobs takes one filter; join its globs with ':'");
            }
            option.setValue(words.pop());
        }
    }
}
