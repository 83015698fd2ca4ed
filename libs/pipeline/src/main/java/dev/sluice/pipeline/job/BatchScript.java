package dev.sluice.pipeline.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.slurm.Directives;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Scalars;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** An existing sbatch file that a job runs in place of steps. Its #SBATCH lines are the job's defaults. */
public record BatchScript(String path, String text, Directives directives) {
    private static final int MAX_BYTES = 100_000;
    private static final String RUNNER = runner();

    /** Throws {@link FaultException}, with the places in the script. */
    public static BatchScript read(String path, Origin namedAt, Function<String, Optional<byte[]>> files) {
        byte[] bytes = files.apply(path)
                .orElseThrow(() -> new FaultException(namedAt, "the tested commit has no file " + Scalars.quote(path)));
        if (bytes.length > MAX_BYTES) {
            throw new FaultException(namedAt, Scalars.quote(path) + " is larger than the limit of 100 kB");
        }
        String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
        Directives directives = Directives.read(text);
        List<Fault> faults = new ArrayList<>();
        if (!text.startsWith("#!") || text.indexOf('\0') >= 0) {
            faults.add(new Fault(path, 1, 1, "a batch script is text that starts with #! and its interpreter"));
        }
        directives.problems().forEach(problem -> faults.add(new Fault(path, problem.line(), 1, problem.message())));
        if (!faults.isEmpty()) {
            throw new FaultException(faults);
        }
        return new BatchScript(path, text, directives);
    }

    /** The text travels in a variable, so that it stays text until it is a file of its own. */
    Step step() {
        return new Step(
                Names.fit(path, Names.MAX_LENGTH),
                StepKind.TEST,
                RUNNER,
                When.SUCCESS,
                false,
                false,
                Map.of("SLUICE_SCRIPT", text),
                null,
                null,
                null,
                null,
                true);
    }

    private static String runner() {
        try (InputStream in = requireNonNull(BatchScript.class.getResourceAsStream("run-script.sh"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
