package dev.sluice.provisioner.download;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest {
    @Test
    void theOrderIsNotThatOfSemanticVersions() {
        assertThat(List.of(
                        "7.9.0",
                        "7.14.0",
                        "7.14.0a20260612",
                        "7.14.0rc0",
                        "7.14.0rc2",
                        "7.14.0rc10",
                        "7.14.0.dev0+abc123",
                        "7.14.1",
                        "7.14.10",
                        "10.1.0a20260831"))
                .isSortedAccordingTo(Versions.ORDER);
    }

    @Property(seed = "5", tries = 60)
    void theOrderIsThatOfGnuSort(@ForAll("versions") List<String> versions) throws IOException {
        ProcessBuilder command = new ProcessBuilder("sort", "-V");
        command.environment().put("LC_ALL", "C");
        Process sort = command.start();
        try (OutputStream in = sort.getOutputStream()) {
            in.write(String.join("\n", versions).getBytes(UTF_8));
        }
        assertThat(versions.stream().sorted(Versions.ORDER).toList())
                .isEqualTo(new String(sort.getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .toList());
    }

    @Provide
    Arbitrary<List<String>> versions() {
        Arbitrary<List<String>> rest = Arbitraries.of(
                        ".",
                        ".",
                        "-",
                        "+",
                        "~",
                        "_",
                        "0",
                        "00",
                        "1",
                        "2",
                        "10",
                        "rc",
                        "a",
                        "B",
                        ".dev",
                        "99999999999999999999")
                .list()
                .ofMaxSize(6);
        return Combinators.combine(Arbitraries.of("7", "07", "7.1"), rest)
                .as((first, parts) -> first + String.join("", parts))
                .list()
                .ofMinSize(100)
                .ofMaxSize(300);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pkg-7.14.0rc1.tar.gz           | ''      | 7.14.0rc1
            pkg-7.16.0.dev0+abc123.tar.gz  | 7       | 7.16.0.dev0+abc123
            pkg-1.2-3.tar.gz               | 1.2     | 1.2-3
            pkg-1.2-rc.1.tar.gz            | 1.2     | 1.2-rc.1
            pkg-1.2-amd.1.tar.gz           | 1.2-amd | 1.2-amd.1
            pkg-tests-7.14.tar.gz          | ''      |
            pkg-7.14-tests-1.tar.gz        | 7.14    |
            pkg-7.14-tests.tar.gz          | 7       |
            pkg-7.14.src.tar.gz            | 7.14    |
            pkg-7.14-linux-aarch64.tar.gz  | 7.14    |
            pkg-.tar.gz                    | ''      |
            """)
    void aVersionNeverSwallowsTheNameOfAnotherPackage(String file, String asked, String version) {
        assertThat(Versions.in(file, "pkg-{version}.tar.gz", asked)).isEqualTo(Optional.ofNullable(version));
    }
}
