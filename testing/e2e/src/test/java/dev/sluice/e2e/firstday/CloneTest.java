package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneTest {
    /** It tests the last commit, and starts no stack: {@link FirstCheckTest} does that with the same package. */
    @Test
    void aCloneFromALocalUrlBuildsItselfOnceAndRuns(@TempDir Path folder) throws Exception {
        assumeTrue(Files.exists(Checkout.resolve(".git")), "the sources are not in a git repository");
        Shell.run(folder, "git clone --quiet --depth 1 'file://" + Checkout.resolve("") + "' 'my clone'");

        Result first = check(folder);
        assertThat(Shell.succeeded(first)).endsWith("hello.yml: ok\n").hasLineCount(1);
        assertThat(first.err()).contains("Building Sluice");
        assertThat(check(folder)).isEqualTo(new Result(0, first.out(), ""));
        assertThat(Shell.run(folder, "git -C 'my clone' status --porcelain")).isEmpty();
    }

    private static Result check(Path folder) throws Exception {
        try (SluiceCommand sluice =
                Shell.start(folder.resolve("my clone"), Map.of(), "./sluice check examples/hello")) {
            return sluice.result();
        }
    }
}
