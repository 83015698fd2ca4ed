package dev.sluice.scheduler.job;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.Step;
import dev.sluice.events.When;
import dev.sluice.events.Work;
import dev.sluice.scheduler.container.ContainerCalls;
import dev.sluice.scheduler.log.LogCap;
import dev.sluice.scheduler.secrets.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job as the words that job-steps.sh reads, in order. A list is its length and then its items. */
final class Plan {
    private static final String LABEL = "--label";

    private Plan() {}

    static List<String> words(
            Job job, String folder, LogCap cap, Map<String, String> clusterEnv, ContainerCalls container) {
        Work work = job.spec().work();
        List<String> words = new ArrayList<>(List.of(
                job.workspace(),
                seconds(work.cleanupTimeout()),
                seconds(cutoff(work)),
                String.valueOf(cap.headBytes()),
                String.valueOf(cap.tailBytes())));
        addList(words, variables(clusterEnv));
        Map<String, String> places = Map.of(
                "SLUICE_WORKSPACE", job.workspace(),
                "SLUICE_CONTROL", job.control(),
                "SLUICE_SCRATCH", folder + "/scratch",
                "SLUICE_OUTPUT", folder + "/output",
                "SLUICE_ENV", folder + "/env",
                "SLUICE_SUMMARY", folder + "/summary");
        addList(
                words,
                variables(work.withEnv(job.toolchainEnv()).withEnv(places).env()));
        // The log is searched line by line, where an empty text would match all.
        addList(
                words,
                work.retryOnOutput().stream()
                        .flatMap(String::lines)
                        .filter(text -> !text.isBlank())
                        .toList());
        addList(
                words,
                work.harvest().junit().stream()
                        .flatMap(pattern -> FilePatterns.of(List.of(pattern)).words().stream())
                        .toList());
        container.lists().forEach(list -> addList(words, list));
        int lastAlways = IntStream.range(0, work.steps().size())
                .filter(index -> work.steps().get(index).when() == When.ALWAYS)
                .max()
                .orElse(-1);
        for (int index = 0; index < work.steps().size(); index++) {
            addStep(words, work.steps().get(index), index <= lastAlways, job);
        }
        return words;
    }

    static void addList(List<String> words, List<String> items) {
        words.add(String.valueOf(items.size()));
        words.addAll(items);
    }

    /** When other steps give way to the always steps. They keep half of a short time limit. */
    private static Duration cutoff(Work work) {
        return work.timeLimit()
                .minus(Collections.min(
                        List.of(work.cleanupTimeout(), work.timeLimit().dividedBy(2))));
    }

    private static void addStep(List<String> words, Step step, boolean guarded, Job job) {
        words.addAll(List.of(
                step.name().replaceAll("\\p{Cntrl}", " "),
                step.when().word(),
                step.continueOnError() ? "forgive" : step.keepGoing() ? "keep-going" : "halt",
                requireNonNullElse(step.workingDirectory(), ""),
                seconds(step.timeout()),
                seconds(step.silenceTimeout()),
                guarded ? "1" : "0",
                job.spec().work().container() != null && step.inContainer() ? "1" : "0"));
        addList(words, variables(step.env()));
        List<String> srun = step.srun();
        addList(
                words,
                srun == null ? List.of() : srun(srun, !Secrets.namesFor(job).isEmpty()));
    }

    /**
     * With labels, srun breaks a line after each 1024 bytes, and if it is unbuffered after each write. A secret that is
     * broken would not be masked.
     */
    private static List<String> srun(List<String> options, boolean hasSecrets) {
        boolean labelled = !hasSecrets && (options.contains(LABEL) || !options.contains("--unbuffered"));
        return Stream.concat(
                        labelled ? Stream.of("srun", LABEL) : Stream.of("srun"),
                        options.stream().filter(option -> !option.equals(LABEL)))
                .toList();
    }

    static List<String> variables(Map<String, String> env) {
        return new TreeMap<>(env)
                .entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toList();
    }

    /** Zero means no limit. */
    private static String seconds(@Nullable Duration time) {
        return String.valueOf(time == null ? 0 : Math.max(1, time.toSeconds()));
    }
}
