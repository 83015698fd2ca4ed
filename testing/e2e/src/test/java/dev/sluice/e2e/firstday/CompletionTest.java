package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
    @Test
    void bashCompletesCommandsOptionsAndFiles(@TempDir Path folder) throws Exception {
        Files.createFile(folder.resolve("site.yml"));

        String offered =
                Shell.run(folder, """
                set +e
                source <('%s' completion)
                function=$(complete -p sluice | sed -E 's/.*-F ([^ ]+).*/\\1/')
                offer() {
                  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* COMPREPLY=()
                  "$function" 2>/dev/null
                  echo "${COMPREPLY[*]}"
                }
                offer sluice doc
                offer sluice setup --pub
                offer sluice doctor --config si
                """.formatted(Checkout.resolve("deploy/distribution/target/sluice/bin/sluice")));

        assertThat(offered.lines()).containsExactly("doctor", "--public-url", "site.yml");
    }
}
