package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.kit.slurm.Sshd;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Clusters behind an sshd of the test's own, described as an operator would. */
abstract class Site {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path files;

    <T extends AutoCloseable> T closing(T thing) {
        opened.push(thing);
        return thing;
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    Cluster cluster(Sshd sshd) throws IOException {
        return cluster(sshd, "", "");
    }

    Cluster cluster(Sshd sshd, String sshKeys, String clusterKeys) throws IOException {
        String ssh = sshKeys.isEmpty() ? sshd.yaml() : sshd.yaml().replace("}", ", " + sshKeys + "}");
        String yaml = "clusters:\n  ruby:\n"
                + ("root: " + sshd.home() + "/sluice\nssh: " + ssh + "\n" + clusterKeys).indent(4);
        Path file = Files.writeString(files.resolve("sluice.yml"), yaml);
        return closing(new Cluster(SettingsFile.load(file, Map.of()).clusters().get("ruby")));
    }

    static Helper helper(Cluster cluster) {
        return cluster.helperAfterSetup(HelperContract.SCRIPT);
    }

    static String call(Helper helper, String verb, String... arguments) {
        return helper.call(verb, List.of(arguments), HelperContract.TIMEOUT).stdout();
    }

    static void assertAnswers(Helper helper) {
        assertThat(call(helper, "say", "here", "", "0")).isEqualTo("here");
    }

    static void assertFails(Helper helper, ClusterFailure.Kind kind, String... words) {
        assertThatThrownBy(helper::start)
                .hasMessageContainingAll(words)
                .isInstanceOfSatisfying(
                        ClusterFailure.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
