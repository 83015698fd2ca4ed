package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.slurm.Sshd;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class SetupTest extends Site {
    @Test
    void setupHasALoginsFunctionsAndOnlyItsExportsReachTheHelper() throws IOException {
        Sshd sshd = closing(Sshd.with());
        Files.writeString(sshd.home().resolve(".bashrc"), "export STALE=1\n");
        Files.writeString(sshd.home().resolve(".bash_profile"), """
                echo Message of the day
                module() { false; export LOADED=$2 PATH=/opt/$2/bin:$PATH; }
                """);
        Helper helper = helper(cluster(sshd, "", """
                env: {FLAVOUR: "it's $(id)\\nplain"}
                setup: |
                  module load slurm
                  printf '\\nsluice-frame reply 0 0 0\\n'; echo warning >&2
                  read -r answer || cat
                  site() { echo "$LOADED"; }; export -f site
                  export SEEN=${FLAVOUR} helper=mine
                  unset STALE
                  sleep 2 &
                  set -euo noclobber; cd /; exec >/dev/null
                """));
        assertThat(call(helper, "environment"))
                .contains(
                        "LOADED=slurm",
                        "PATH=/opt/slurm/bin:",
                        "SEEN=it's $(id)\nplain\n",
                        "BASH_FUNC_site%%",
                        "helper=mine")
                .doesNotContain("STALE");
        assertAnswers(helper);
    }

    @Test
    void envNeedsNoSetup() throws IOException {
        Helper helper = helper(cluster(closing(Sshd.with()), "", "env: {SLURM_CONF: /etc/other.conf}"));
        assertThat(call(helper, "environment")).contains("SLURM_CONF=/etc/other.conf\n");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            no-such-module load slurm; true | failed with status 127 | no-such-module: command not found
            echo no licence; exit 3         | failed with status 3   | : no licence
            if true; then                   | failed with status 2   | syntax error
            echo leaving; exit 0            | left its shell         | : leaving
            """)
    void aSetupThatFailsIsReportedAsThatAndStopsNoOtherHelper(String setup, String fault, String said)
            throws IOException {
        Sshd sshd = closing(Sshd.with());
        Cluster cluster = cluster(sshd, "", "setup: '" + setup + "'");
        assertFails(helper(cluster), ClusterFailure.Kind.HELPER_FAILED, "the cluster's setup " + fault, said);
        assertAnswers(cluster.helper(HelperContract.SCRIPT));
        assertThat(sshd.loginsSoFar()).isEqualTo(1);
    }
}
