package dev.sluice.e2e.examples;

import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.sluice.e2e.site.Site;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.parallel.Execution;

/** Runs the five examples side by side, on one site. */
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ExamplesTest {
    private static Site site;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        site = new Site(new ExamplesLayout());
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @Nested
    @Execution(CONCURRENT)
    class Abacus extends AbacusExample {
        Abacus() {
            super(ExamplesTest.site);
        }
    }

    @Nested
    @Execution(CONCURRENT)
    class Ainic extends AinicExample {
        Ainic() {
            super(ExamplesTest.site);
        }
    }

    @Nested
    @Execution(CONCURRENT)
    class Nixl extends NixlExample {
        Nixl() {
            super(ExamplesTest.site);
        }
    }

    @Nested
    @Execution(CONCURRENT)
    class RcclCluster extends RcclClusterExample {
        RcclCluster() {
            super(ExamplesTest.site);
        }
    }

    @Nested
    @Execution(CONCURRENT)
    class RcclMultinode extends RcclMultinodeExample {
        RcclMultinode() {
            super(ExamplesTest.site);
        }
    }
}
