package dev.sluice.faults.load;

import dev.sluice.faults.check.Proposal.Script;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** A pipeline whose verdict is known. */
record Pipeline(String yaml, Script script, Set<String> cells, Optional<String> group) {
    private static final int TEN_MINUTES_OF_TICKS = 1200;

    /** @param index where the downloaded toolchain is listed */
    static Pipeline any(Random random, String secret, String index) {
        String work = "bash work.sh " + (1 + random.nextInt(6));
        String on = "runs-on: " + cluster(random);
        return switch (random.nextInt(10)) {
            case 0 -> of(Script.FAILS, "unit: {%s, steps: [{run: %s 1}]}".formatted(on, work), "unit/0");
            case 1 ->
                of(
                        Script.PASSES,
                        "unit: {%s, matrix: {n: [0, 1, 2]}, steps: [{run: %s 0}]}".formatted(on, work),
                        "unit/0",
                        "unit/1",
                        "unit/2");
            case 2 ->
                of(
                        Script.FAILS,
                        "unit: {%s, matrix: {n: [0, 1]}, steps: [{run: '%s $MATRIX_N'}]}".formatted(on, work),
                        "unit/0",
                        "unit/1");
            case 3 -> of(Script.PASSES, """
                    unit: {%s, toolchains: [built], steps: [{run: 'test "$(<"$BUILT_PATH/version")" = "$BUILT_VERSION"; %s 0'}]}
                    """.formatted(on, work), "unit/0").with("""
                    toolchains:
                      built: {version: '%1$d', build: {run: 'bash work.sh 2 0; echo %1$d >"$SLUICE_PREFIX/version"'}}
                    """.formatted(1 + random.nextInt(4)));
            case 4 ->
                of(Script.PASSES, """
                    unit: {%s, toolchains: [sdk], steps: [{run: 'test "$(<"$SDK_PATH/share/version")" = "$SDK_VERSION"; %s 0'}]}
                    """.formatted(on, work), "unit/0")
                        .with("""
                    toolchains:
                      sdk: {version: '%d.0', channels: [{name: release, index: '%s'}], files: ['sdk-{version}.tar.gz']}
                    """.formatted(1 + random.nextInt(Load.SDK_VERSIONS), index));
            case 5 -> of(Script.PASSES, """
                    unit: {%s, secrets: [TOKEN], steps: [{run: 'echo "$TOKEN" | tee -a "$SLUICE_SUMMARY"; test ${#TOKEN} = %d; %s 0'}]}
                    """.formatted(on, secret.length(), work), "unit/0");
            case 6 -> of(Script.PASSES, """
                    build: {%1$s, artifacts: [made], steps: [{run: 'seq 20000 >made; %2$s 0'}]}
                    unit: {%1$s, needs: build, download: [build], steps: [{run: 'seq 20000 | cmp - made; %2$s 0'}]}
                    """.formatted(on, work), "build/0", "unit/0");
            case 7 ->
                of(
                        Script.PASSES,
                        "unit: {%s, steps: [{srun: {ntasks: 1}, run: exec %s 0}]}".formatted(on, work),
                        "unit/0");
            default -> of(Script.PASSES, "unit: {%s, steps: [{run: exec %s 0}]}".formatted(on, work), "unit/0");
        };
    }

    /** Only a cancel ends it in time. */
    static Pipeline endless(Random random) {
        return of(
                Script.NEVER_ENDS,
                "unit: {runs-on: %s, secrets: [TOKEN], steps: [{run: exec bash work.sh %d 0}]}"
                        .formatted(cluster(random), TEN_MINUTES_OF_TICKS),
                "unit/0");
    }

    Pipeline inGroup(String name) {
        return new Pipeline(yaml + "concurrency: " + name + "\n", script, cells, Optional.of(name));
    }

    private Pipeline with(String section) {
        return new Pipeline(yaml + section, script, cells, group);
    }

    private static Pipeline of(Script script, String jobs, String... cells) {
        return new Pipeline("on: pull_request\njobs:\n" + jobs.indent(2), script, Set.of(cells), Optional.empty());
    }

    private static String cluster(Random random) {
        return random.nextBoolean() ? "alpha" : "beta";
    }
}
