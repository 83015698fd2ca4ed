package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemdUnitTest {
    private static final String ANALYZE = "/usr/bin/systemd-analyze";

    @TempDir
    Path folder;

    private String unit;

    @BeforeEach
    void installHere() throws IOException {
        Assumptions.assumeTrue(
                "true".equals(System.getenv("CI")) || Files.isExecutable(Path.of(ANALYZE)), "systemd is not installed");
        unit = Files.readString(Checkout.resolve("deploy/systemd/sluice.service"))
                .replace(
                        "/opt/sluice",
                        Checkout.resolve("deploy/distribution/target/sluice").toString())
                .replace("/etc/sluice", folder.toString())
                .replace("/var/lib/sluice", folder.resolve("data").toString());
    }

    @Test
    void systemdFindsNoFaultButWouldFindAMisspeltKeyOrAMissingProgram() throws IOException {
        verify(unit).clean();
        assertThat(verify(unit.replace("ProtectHome", "ProtectHomes")).err()).contains("ProtectHomes");
        assertThat(verify(unit.replace("bin/sluice", "bin/absent")).refusal()).contains("bin/absent");
    }

    @Test
    void systemdRatesTheSandboxAsTightButWouldNotWithoutIt() throws IOException {
        assertThat(rate(unit).status()).isZero();
        assertThat(rate(unit.replaceAll("(?m)^(Protect|Restrict|Private).*", ""))
                        .status())
                .isNotZero();
    }

    @Test
    void theUnitsCommandRefusesAClusterWhoseJobsWouldBeItsOwnChildren() throws Exception {
        Files.writeString(folder.resolve("sluice.yml"), "clusters: {desk: {type: host, root: /srv/jobs}}");
        String[] arguments = unit.lines()
                .filter(line -> line.startsWith("ExecStart="))
                .flatMap(line -> Stream.of(line.split(" ")).skip(1))
                .toArray(String[]::new);

        SluiceCommand.Result result = SluiceCommand.run(folder, arguments);

        assertThat(result.err()).contains("cluster desk has no ssh", "ssh to 127.0.0.1");
        assertThat(unit).contains("RestartPreventExitStatus=" + result.status() + "\n");
    }

    private Call verify(String text) throws IOException {
        return Call.in(folder, ANALYZE, "verify", "--man=no", "--recursive-errors=no", write(text));
    }

    private Call rate(String text) throws IOException {
        return Call.in(folder, ANALYZE, "security", "--offline=true", "--threshold=20", write(text));
    }

    private String write(String text) throws IOException {
        return Files.writeString(folder.resolve("sluice.service"), text).toString();
    }
}
