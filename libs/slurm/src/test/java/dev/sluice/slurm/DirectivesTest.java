package dev.sluice.slurm;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectivesTest {
    private static Directives read(String lines) {
        return Directives.read("#!/bin/bash\n" + lines.replace("; ", "\n").replace("@", "#SBATCH "));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            short, glued and apart        | @-N2 -n 16; @-pgpu                          | --nodes=2 --ntasks=16 --partition=gpu
            long, with a space            | @--nodes 2 --exclusive --gres=gpu:8         | --exclusive --gres=gpu:8 --nodes=2
            flags in a bunch              | @-OsN2                                      | --nodes=2 --overcommit --oversubscribe
            trailing comments             | @-N 2   # it's two; @--mem=1G#no space      | --mem=1G --nodes=2
            quotes                        | @-C "H100&DGX" -J 'my # job'                | --constraint=H100&DGX
            the later line wins           | @-N1; @-N3                                  | --nodes=3
            abbreviations and old names   | @--part=gpu --tasks-per-node=8              | --ntasks-per-node=8 --partition=gpu
            its own name, log and mail    | @-J x -o %x-%j.out --error e --mail-type=END |
            what Sluice does anyway       | @--export=ALL --no-requeue                  |
            lines that sbatch passes over | ##SBATCH -N9; # SBATCH -N9;  @-N9; ; @-N2   | --nodes=2
            after the first command       | @-N2; set -e; @-N9                          | --nodes=2
            """)
    void optionsAreReadAsPeopleWriteThem(String habit, String lines, String arguments) {
        Directives directives = read(lines);
        assertThat(directives.problems()).isEmpty();
        assertThat(String.join(" ", directives.options().arguments())).isEqualTo(requireNonNullElse(arguments, ""));
    }

    @Test
    void theTimeLimitTravelsApart() {
        assertThat(read("@-t 5; @--time=1-00:30").time()).contains(Duration.ofMinutes(24 * 60 + 30));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --array=1-9     | --array cannot be set
            -a1-9           | --array cannot be set
            --ui=0          | --uid cannot be set
            --export=NONE   | --export cannot be set
            --nice=-100     | '--nice' is not among
            --gpu=1         | '--gpu' is not among
            -N $NODES       | must be a whole number
            -w ./hosts      | without spaces, quotes or slashes
            -t UNLIMITED    | finite
            -p              | needs a value
            hetjob          | expected an option
            -J "open        | not closed
            """)
    void whatAJobMayNotAskForIsRefusedAtItsLine(String line, String cause) {
        assertThat(read("@-N1; @" + line).problems()).singleElement().satisfies(problem -> {
            assertThat(problem.line()).isEqualTo(3);
            assertThat(problem.message()).contains(cause);
        });
    }

    @Property(seed = "1", tries = 2000)
    void noLineYieldsAnArgumentOutsideTheAllowList(@ForAll("lines") String line) {
        assertThat(Directives.read("#SBATCH " + line).options().arguments())
                .allMatch(argument -> argument.matches("--[a-z-]+(=[^\\s/]+)?")
                        && SbatchOption.named(argument.replaceAll("^--|=.*", ""))
                                .isPresent());
    }

    @Provide
    Arbitrary<String> lines() {
        return Arbitraries.of(
                        "-", "--", "N", "O", "nodes", "uid", "gres", "=", " ", "2", "\"", "'", "\\", "#", "/", "x")
                .list()
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    @Test
    void aBunchOfFlagsIsReadLetterByLetter() {
        assertThat(read("@-" + "v".repeat(99_000) + "N2").options().arguments()).containsExactly("--nodes=2");
        assertThat(read("@-v-nodes=2").problems()).singleElement().asString().contains("'--' is not among");
    }
}
