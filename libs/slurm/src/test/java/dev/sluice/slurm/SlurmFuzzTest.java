package dev.sluice.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fuzz.Fuzz;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SlurmFuzzTest {
    @Test
    void anyScriptGivesOptionsOrProblemsWithTheirLines() {
        Fuzz.of("""
                #!/bin/bash
                #SBATCH -N2 -vO --time=1-02:03:04 # why
                #SBATCH --part gpu --gres="gpu:8" -J 'a b'
                #SBATCH --nodelist=a[1-3,7],b --exclusive=user --mem=4G
                srun ./a
                """).with("#SBATCH ", "--", "-s", "v", "--export=ALL", "--wrap").check(1_000, script -> {
            Directives read = Directives.read(script);
            assertThat(read.options().arguments()).allMatch(argument -> argument.matches("--[^\\s/'\"]+"));
            assertThat(read.problems())
                    .allMatch(problem -> problem.line() > 0 && problem.message().length() < 300);
            return read.problems().isEmpty();
        });
    }

    @Test
    void anyTextIsAPositiveTimeOrNone() {
        Fuzz.of("90", "5:30", "01:02:03", "2-12", "2-12:30:15").check(1_000, text -> {
            Optional<Duration> time = SlurmTime.parse(text);
            time.ifPresent(read -> assertThat(read).isPositive());
            return time.isPresent();
        });
    }
}
