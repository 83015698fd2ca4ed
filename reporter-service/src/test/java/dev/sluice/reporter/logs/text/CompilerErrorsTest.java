package dev.sluice.reporter.logs.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.reporter.logs.Diagnostic;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CompilerErrorsTest {
    private static final String TREE = "/apps/sluice/i1/workspaces/abc-0-1/tree";

    @Test
    void eachCompilersFormatIsRead() {
        assertThat(errorsIn("""
                \033[01m\033[K../a.c:1:20:\033[m\033[K \033[01;31m\033[Kerror: \033[m\033[K‘x’ undeclared
                ../a.c:1:20: note: each undeclared identifier is reported only once
                ../a.c:2:1: warning: unused variable ‘error’
                TREE/build/../my src/k.hip:3:10: fatal error: 'hip.h' file not found\r
                 1: ../../src/a.cu(1): error: identifier "x" is undefined
                 0: ../../src/a.cu(1): error: identifier "x" is undefined
                src/w.f90:2:3:
                Warning: Unused variable
                Error: not of that place
                src/s.f90:4:9:

                    4 |   call f(
                      |         1
                Error: Syntax error in argument list at (1)
                src/A.java:7: error: cannot find symbol
                [ERROR] TREE/src/B.java:[8,15] ';' expected
                warning: unused import
                 --> src/w.rs:1:5
                error[E0425]: cannot find value `x` in this scope
                 --> src/m.rs:1:24
                error: aborting due to 1 previous error
                """))
                .containsExactly(
                        new Diagnostic("a.c", 1, 20, "‘x’ undeclared"),
                        new Diagnostic("my src/k.hip", 3, 10, "'hip.h' file not found"),
                        new Diagnostic("src/a.cu", 1, null, "identifier \"x\" is undefined"),
                        new Diagnostic("src/s.f90", 4, 9, "Syntax error in argument list at (1)"),
                        new Diagnostic("src/A.java", 7, null, "cannot find symbol"),
                        new Diagnostic("src/B.java", 8, 15, "';' expected"),
                        new Diagnostic("src/m.rs", 1, 24, "cannot find value `x` in this scope"));
    }

    @Test
    void relativePathsFollowMakeAndFilesOutsideTheWorkspaceAreLeftOut() {
        assertThat(errorsIn("""
                make[1]: Entering directory 'TREE/lib/net'
                ../a.c:1:1: error: one
                make[1]: Leaving directory 'TREE/lib/net'
                b.c:1:1: error: two
                /usr/include/stdio.h:1:1: error: three
                TREE/../control/c.c:1:1: error: four
                12:30:45: error: five
                """)).extracting(Diagnostic::file).containsExactly("lib/a.c", "b.c");
    }

    @Test
    void onlyTheFirstFiftyAreKeptAndEachIsBounded() {
        String log = IntStream.rangeClosed(1, 80)
                .mapToObj(line -> "a.c:" + line + ": error: " + "x".repeat(30_000))
                .collect(Collectors.joining("\n"));
        assertThat(errorsIn(log))
                .hasSize(50)
                .allMatch(error -> error.line() <= 50 && error.message().length() < 2000);
    }

    @Property(seed = "64", tries = 1000)
    void whateverPathIsPrintedAnErrorLiesWithinTheRepository(
            @ForAll("paths") String folder, @ForAll("paths") String file) {
        assertThat(errorsIn("make: Entering directory '" + folder + "'\n" + file + "a.c:1:2: error: bad"))
                .allSatisfy(error -> assertThat(error.file().split("/", -1)).doesNotContain("", ".", ".."));
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of("TREE", "/", "../", "./", "..", "src/", "é")
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts));
    }

    private static List<Diagnostic> errorsIn(String log) {
        CompilerErrors errors = new CompilerErrors();
        for (String line : log.replace("TREE", TREE).split("\n", -1)) {
            errors.add(TerminalLine.plain(line));
        }
        return errors.all();
    }
}
