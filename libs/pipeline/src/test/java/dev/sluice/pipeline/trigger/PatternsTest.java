package dev.sluice.pipeline.trigger;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Octo*                 | Octocat                                       | octocat Octo/cat
            [CB]at                | Cat Bat                                       | Hat CBat
            [1-2]00               | 100 200                                       | 300
            feature/*             | feature/my-branch feature/your-branch         | feature/a/b feature
            feature/**            | feature/beta-a/my-branch feature/your-branch feature/mona/the/octocat | features/a
            main                  | main                                          | main2 a/main
            releases/mona-the-octocat | releases/mona-the-octocat                 | releases/mona
            *                     | main releases README.md server.rb .env        | a/b
            **                    | all/the/branches every/tag all/the/files.md   |
            *feature              | mona-feature feature ver-10-feature           | features
            v2*                   | v2 v2.0 v2.9                                  | v1.2
            v[12].[0-9]+.[0-9]+   | v1.10.1 v2.0.0                                | v3.0.0 v1x1x1 v1..1
            releases/** !releases/**-alpha | releases/10 releases/beta/mona       | releases/10-alpha releases/beta/3-alpha
            *.jsx?                | page.js page.jsx                              | page.jsxx page.json
            *.js                  | app.js index.js                               | js/index.js
            **.js                 | index.js js/index.js src/js/app.js            | index.json
            docs/*                | docs/README.md docs/file.txt                  | docs/a/b
            docs/**               | docs/README.md docs/mona/octocat.txt          | a/docs/b
            docs/**/*.md          | docs/README.md docs/mona/hello-world.md docs/a/markdown/file.md | docs.md docs/a.txt
            **/docs/**            | docs/hello.md dir/docs/my-file.txt space/docs/plan/space.doc | mydocs/a
            **/README.md          | README.md js/README.md                        | NOT-README.md
            **/*src/**            | a/src/app.js my-src/code/js/app.js            | srcs/app.js
            **/*-post.md          | my-post.md path/their-post.md                 | post.md
            **/migrate-*.sql      | migrate-10909.sql db/migrate-v1.0.sql db/sept/migrate-v1.sql | db/migrate-a/b.sql
            *.md !README.md       | hello.md                                      | README.md docs/hello.md
            *.md !README.md README* | hello.md README.md README.doc               | hello.doc
            sub-project/** !sub-project/docs/** | sub-project/index.js sub-project/src/index.js | sub-project/docs/readme.md
            c\\+\\+/** \\!a \\*   | c++/a.cc !a *                                 | c/a.cc a
            (a)$^ a!b größe/😀+   | (a)$^ a!b größe/😀😀                          | a größe/
            """)
    void patternsMeanWhatTheyDoInGitHubActions(String patterns, String matching, String others) {
        String list = Stream.of(patterns.split(" ")).map(it -> "'" + it + "'").collect(joining(", ", "[", "]"));
        OnPush taking = push("{branches: %1$s, tags: %1$s, paths: %1$s}".formatted(list));
        OnPush ignoring = push("{branches-ignore: %1$s, tags-ignore: %1$s, paths-ignore: %1$s}".formatted(list));

        for (String name : matching.split(" ", -1)) {
            assertThat(verdicts(taking, name)).as(name).containsOnly(true);
            assertThat(verdicts(ignoring, name)).as(name).containsOnly(false);
        }
        for (String name : others == null ? new String[0] : others.split(" ")) {
            assertThat(verdicts(taking, name)).as(name).containsOnly(false);
            assertThat(verdicts(ignoring, name)).as(name).containsOnly(true);
        }
    }

    @Test
    void oneWantedFileIsEnoughAndNoFileIsNot() {
        for (String filter : List.of("{paths: src/**}", "{paths-ignore: docs/**}")) {
            PathFilter paths = push(filter).paths();
            assertThat(paths.takes(List.of("docs/a", "src/line\nbreak"))).isTrue();
            assertThat(paths.takes(List.of("docs/a", "docs/b"))).isFalse();
            assertThat(paths.takes(List.of())).isFalse();
        }
        assertThat(push("{}").paths().takes(List.of())).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "'{}', true, true",
        "{branches: x}, true, false",
        "{tags: x}, false, true",
        "{tags-ignore: y}, false, true"
    })
    void aFilterOnOneKindOfRefLeavesOutTheOther(String options, boolean branch, boolean tag) {
        assertThat(push(options).takesBranch("x")).isEqualTo(branch);
        assertThat(push(options).takesTag("x")).isEqualTo(tag);
    }

    @Test
    void aPatternThatWouldMakeBacktrackingEndlessIsAnswered() {
        assertThat(new NamePattern("**a".repeat(80) + "b").matches("a".repeat(4000)))
                .isFalse();
    }

    private static OnPush push(String options) {
        return On.valid("{push: " + options + "}").push().orElseThrow();
    }

    private static List<Boolean> verdicts(OnPush on, String name) {
        return List.of(on.takesBranch(name), on.takesTag(name), on.paths().takes(List.of(name)));
    }
}
