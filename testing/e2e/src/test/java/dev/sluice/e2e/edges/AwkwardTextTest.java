package dev.sluice.e2e.edges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Accepted;
import dev.sluice.api.ArtifactList;
import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Text that means something to a shell, a browser, Markdown, SQL or HTTP goes through every field that users control. */
@OnTheSite
class AwkwardTextTest {
    /** Short enough for a label, and with nothing that git refuses in a ref. */
    private static final String REF = "a'\"><blink>$(>x)`>x`;--@octocat&%41#+é";

    private static final String NAME = REF + " | [l](javascript:x) \\ *b*";
    private static final String BOT = "deps[bot]";
    private static final List<String> FILES =
            List.of(NAME + "?.html", "a\r\nSet-Cookie: b=c", "-rf", "a;b=c", "%2e%2e", " ");
    private static final String SHOW = """
            for name in ${!INPUT_@} ${!MATRIX_@} ${!SEEN_@}; do echo "$name is $(printf %s "${!name}" | base64 -w0)."; done
            """;

    private final SoftAssertions softly = new SoftAssertions();
    private final Site site;
    private final Path marker;
    private final String line;
    private final String text;

    AwkwardTextTest(Site site) {
        this.site = site;
        marker = site.beta.home().resolve("awkward-text-ran");
        line = NAME
                + " $(touch M) `touch M` '; touch M; ' \"; touch M; \" '); drop table run; -- </script></pre>{run} ?1 %s 😀"
                        .replace(" M", " " + marker);
        text = "-n " + line + "\r\nSet-Cookie: a=b\n```\n# @octocat\n<blink>\t\033[31m\b" + (char) 0x202e
                + "\\\nEND\n\n";
    }

    @AfterEach
    void nothingWasRun() {
        softly.assertThat(marker).doesNotExist();
        softly.assertAll();
    }

    @Test
    void aPullRequestsTextReachesItsJobsUnchangedAndStaysTextWhereverItIsShown() {
        HostedRepository repository =
                site.github.createRepository("quick/awkward", Map.of(".sluice/ci.yml", pipeline()));
        HostedPullRequest pr = repository.openPullRequest(REF, Map.of(REF + ".c", "line\n"));
        pr.addLabel(REF);
        String payload = pr.webhook("opened").body();
        assertThat(payload).contains("\"Pull request 1\"");
        site.deliver(site.github.webhook("pull_request", payload.replace("\"Pull request 1\"", json(line))));

        RunView run = ended(site.awaitRun(repository, pr.head()));
        assertThat(run.cells())
                .as(run.toString())
                .extracting(RunView.Cell::state)
                .containsExactly(CellState.PASSED, CellState.FAILED);
        softly.assertThat(run.branch()).isEqualTo(REF);
        softly.assertThat(run.cells()).extracting(RunView.Cell::name).containsExactly(NAME, NAME + " #2");
        softly.assertThat(variables(run.id(), "first"))
                .containsAllEntriesOf(Map.of(
                        "MATRIX_TEXT",
                        text,
                        "SEEN_FILE",
                        text,
                        "SEEN_STEP",
                        text,
                        "SEEN_BRANCH",
                        REF,
                        "SEEN_LABEL",
                        REF,
                        "SEEN_LATER",
                        line));
        softly.assertThat(variables(run.id(), "second")).containsEntry("SEEN_OUTPUT", line);
        softly.assertThat(site.wholeLog(run.id(), "second")).contains(text, "all files came");

        theApiGivesItBack(run);
        downloadsKeepTheirNames(run);
        gitHubShowsItAsCode(repository, pr);
        pagesShowItAsText(run);
    }

    private String pipeline() {
        String report =
                "<testsuite><testcase classname='in N' name='N' file='N' line='1'><failure message='N'>N</failure></testcase></testsuite>"
                        .replace(
                                "N",
                                NAME.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&apos;"));
        Map<String, String> values = Map.of(
                "NAME",
                NAME,
                "REF",
                REF,
                "LINE",
                line,
                "TEXT",
                text,
                "SHOW",
                SHOW,
                "REPORT",
                report,
                "FILES",
                String.join("/", FILES));
        return Pattern.compile("@([A-Z]+)@")
                .matcher("""
                name: @NAME@
                on: {pull_request: {label: @REF@}}
                concurrency: @NAME@
                env: {SEEN_FILE: @TEXT@, LINE: @LINE@, FILES: @FILES@}
                jobs:
                  first:
                    name: ${{ matrix.name }}
                    runs-on: beta
                    matrix: {name: [@NAME@], text: [@TEXT@]}
                    env: {SEEN_BRANCH: '${{ event.branch }}', SEEN_LABEL: '${{ event.labels[0] }}'}
                    artifacts: [out]
                    steps:
                      - name: @NAME@
                        run: |
                          echo "SEEN_LATER=$LINE" >> "$SLUICE_ENV"
                          echo "line=$LINE" >> "$SLUICE_OUTPUT"
                          printf '%s\\n' "$LINE" "$SEEN_FILE" >> "$SLUICE_SUMMARY"
                          mkdir out "$SEEN_BRANCH"
                          while read -rd /; do printf %s "$REPLY" > "out/$REPLY"; done <<< "$FILES/"
                      - {srun: {}, working-directory: @REF@, env: {SEEN_STEP: @TEXT@}, run: @SHOW@}
                  second:
                    name: @NAME@
                    needs: first
                    download: [first]
                    junit: [report.xml]
                    env: {SEEN_OUTPUT: '${{ needs.first.outputs.line }}', REPORT: @REPORT@, SOURCE: @REF@}
                    steps:
                      - run: @SHOW@
                      - name: @NAME@
                        run: |
                          while read -rd /; do test "$(cat "out/$REPLY")" = "$REPLY"; done <<< "$FILES/"
                          echo all files came
                          printf %s "$REPORT" > report.xml
                          printf '%s\\n' "$SOURCE.c:1:1: error: $LINE" "$SEEN_FILE"
                          exit 1
                """)
                .replaceAll(key -> Matcher.quoteReplacement(json(requireNonNull(values.get(key.group(1))))));
    }

    private void theApiGivesItBack(RunView run) {
        String path = "/api/v1/runs/" + run.id();
        AttemptDetail detail = site.read(path + "/attempts/" + attempt(run, 0), AttemptDetail.class);
        softly.assertThat(detail.summary()).contains(line, text.strip());
        softly.assertThat(detail.steps().get(0).name()).isEqualTo(NAME);
        var test = site.read(path + "/tests", TestList.class).notable().get(0).test();
        softly.assertThat(List.of(test.suite(), test.name(), String.valueOf(test.message())))
                .containsExactly("in " + NAME, NAME, NAME);
        softly.assertThat(site.read("/api/v1/runs?branch=" + encoded(REF), RunList.class)
                        .runs())
                .extracting(RunList.Entry::id)
                .containsExactly(run.id());
    }

    private void downloadsKeepTheirNames(RunView run) {
        String path = "/api/v1/runs/" + run.id() + "/artifacts/" + attempt(run, 0);
        softly.assertThat(site.read(path + "?list", ArtifactList.Files.class).files().stream()
                        .map(file -> file.path()))
                .containsExactlyInAnyOrderElementsOf(
                        FILES.stream().map(name -> "out/" + name).toList());
        for (String name : FILES) {
            HttpResponse<String> file = site.get(path + "/out/" + encoded(name), Site.ADMIN);
            String disposition =
                    file.headers().firstValue("Content-Disposition").orElse("");
            softly.assertThat(file.body()).isEqualTo(name);
            softly.assertThat(file.headers().allValues("Set-Cookie")).isEmpty();
            softly.assertThat(disposition).matches("attachment; filename=\"[\\w.-]+\"; filename\\*=UTF-8''[\\w.%-]+");
            softly.assertThat(URLDecoder.decode(disposition, UTF_8)).endsWith("''" + name);
        }
    }

    private void gitHubShowsItAsCode(HostedRepository repository, HostedPullRequest pr) {
        pr.awaitComment(comment -> comment.body().contains("javascript:x"));
        List<Check> writes = Await.until(
                "the checks have the summary and an annotation",
                () -> repository.checkWrites(pr.head()),
                all -> all.stream().anyMatch(check -> !check.annotations().isEmpty())
                        && all.stream()
                                .anyMatch(check -> "success".equals(check.conclusion())
                                        && check.summary().contains("drop table")));
        softly.assertThat(writes).extracting(Check::name).contains(NAME);
        writes.forEach(check -> isOnlyCode(check.summary()));
        pr.comments().forEach(comment -> isOnlyCode(comment.body()));
    }

    private void isOnlyCode(String markdown) {
        var tables = List.of(TablesExtension.create());
        Document shown = Jsoup.parse(HtmlRenderer.builder()
                .extensions(tables)
                .build()
                .render(Parser.builder().extensions(tables).build().parse(markdown)));
        softly.assertThat(shown.select("blink, script, a[href^=javascript]"))
                .as(markdown)
                .isEmpty();
        shown.select("code").remove();
        softly.assertThat(shown.text()).as(markdown).doesNotContain("@octocat");
    }

    /** Follows the run's own links, so that a name must survive in them too. */
    private void pagesShowItAsText(RunView run) {
        String home = "/runs/" + run.id();
        String session = session();
        Deque<String> waiting = new ArrayDeque<>(List.of(
                home,
                home + "/tests",
                "/?branch=" + encoded(REF),
                "/clusters",
                "/history?repository=quick/awkward&pipeline=ci"));
        Set<String> known = new HashSet<>(waiting);
        Set<String> files = new HashSet<>();
        while (!waiting.isEmpty()) {
            String path = waiting.pop();
            HttpResponse<String> answer = page(path, session);
            softly.assertThat(answer.statusCode()).as(path).isEqualTo(200);
            if (!answer.headers().firstValue("Content-Type").orElse("").startsWith("text/html")) {
                files.add(answer.body());
                continue;
            }
            Document page = Jsoup.parse(answer.body());
            softly.assertThat(page.select("blink, a[href^=javascript]"))
                    .as(path)
                    .isEmpty();
            if (path.startsWith(home)) {
                softly.assertThat(page.text()).as(path).contains(NAME);
            }
            page.select("a[href^=" + home + "]").eachAttr("href").stream()
                    .filter(known::add)
                    .forEach(waiting::add);
        }
        softly.assertThat(files).containsAll(FILES);
    }

    @Test
    void inputsRefsAndActorsReachTheScriptUnchangedByEveryWayIn() throws Exception {
        HostedRepository repository = echoing("quick/awkward-inputs");
        repository.setRef("refs/tags/" + REF, repository.head("main"));
        String input = text + "${{ 1 + 1 }}";
        String request = json(
                Map.of("repository", repository.name(), "pipeline", "ci", "ref", REF, "inputs", Map.of("text", input)));

        RunId byRest = Site.body(post(request, NAME.replace("é", "")), 202, Accepted.class)
                .id();
        softly.assertThat(Site.body(post(request, NAME.replace("é", "")), 202, Accepted.class)
                        .id())
                .isEqualTo(byRest);
        RunId byKafka;
        try (KafkaRequests kafka = new KafkaRequests(site)) {
            byKafka = requireNonNull(kafka.ask(NAME, NAME, "run", request).run());
        }
        HostedPullRequest pr = repository.openPullRequest("change", Map.of("a", "b"));
        String argument = line.replace("\"", "");
        repository.setRole(BOT, "write");
        site.deliver(pr.commentWebhook(BOT, "/sluice run text=\"" + argument + "\"\r\n" + text));
        RunId byComment = site.awaitRun(repository, pr.head());

        softly.assertThat(variables(byComment, "show"))
                .containsEntry("INPUT_TEXT", argument)
                .containsEntry("SEEN_ACTOR", BOT);
        softly.assertThat(variables(byRest, "show")).containsEntry("INPUT_TEXT", input);
        softly.assertThat(variables(byKafka, "show"))
                .containsEntry("INPUT_TEXT", input)
                .containsEntry("SEEN_ACTOR", NAME);
        Document page = Jsoup.parse(page("/runs/" + byKafka, session()).body());
        softly.assertThat(page.select("blink")).isEmpty();
        softly.assertThat(page.text()).contains(NAME);
        isOnlyCode(repository
                .awaitCompleted(repository.head("main"), "ci (manual)")
                .summary());
    }

    @Test
    void aRefusalQuotesItAsTextAndEvenANulIsNoServerError() {
        HostedRepository repository = echoing("quick/awkward-refusals");
        String session = session();
        for (String bad : List.of(NAME, text, "a\0b", "../../x", "?a=b#c")) {
            for (String field : List.of("repository", "pipeline", "ref", "sha", "cluster", "jobs", "inputs")) {
                Map<String, Object> request = new HashMap<>(Map.of("repository", repository.name(), "pipeline", "ci"));
                request.put(field, field.equals("inputs") ? Map.of(bad, "x") : bad);
                HttpResponse<String> answer = site.post("/api/v1/requests/run", request, Site.ADMIN);
                softly.assertThat(answer.statusCode())
                        .as("%s: %s", json(request), answer.body())
                        .isBetween(400, 499);
            }
            for (String path : List.of(
                    "/?repository=",
                    "/?pipeline=",
                    "/?branch=",
                    "/?state=",
                    "/?before=",
                    "/history?repository=a/b&pipeline=",
                    "/badge.svg?repository=a/b&pipeline=ci&branch=",
                    "/sign-in?next=/",
                    "/runs/")) {
                HttpResponse<String> answer = page(path + encoded(bad), session);
                softly.assertThat(answer.statusCode()).as(path + encoded(bad)).isLessThan(500);
                if (answer.headers().firstValue("Content-Type").orElse("").contains("html")) {
                    softly.assertThat(Jsoup.parse(answer.body()).select("blink"))
                            .as(path)
                            .isEmpty();
                }
            }
            for (String path : List.of(
                    "runs?branch=",
                    "runs/",
                    "requests/audit?repository=",
                    "requests/audit?before=",
                    "dead-letters/",
                    "dead-letters?limit=")) {
                softly.assertThat(site.get("/api/v1/" + path + encoded(bad), Site.ADMIN)
                                .statusCode())
                        .as(path + encoded(bad))
                        .isLessThan(500);
            }
        }
        HttpResponse<String> nul = post(
                json(Map.of("repository", repository.name(), "pipeline", "ci", "inputs", Map.of("text", "a\0b"))),
                "nul");
        softly.assertThat(nul.statusCode()).as(nul.body()).isEqualTo(422);

        HostedPullRequest pr = repository.openPullRequest("change", Map.of("a", "b"));
        repository.setRole("typist", "write");
        site.deliver(pr.commentWebhook("typist", "/sluice run \"```\0" + NAME.replace("\"", "") + "\""));
        isOnlyCode(pr.awaitComment(comment -> comment.body().contains("blink")).body());
        softly.assertThat(site.runs(repository)).isEmpty();
    }

    private HostedRepository echoing(String name) {
        return site.github.createRepository(name, Map.of(".sluice/ci.yml", """
                on: manual
                inputs: {text: {}}
                jobs: {show: {env: {SEEN_ACTOR: '${{ event.actor }}'}, steps: [{run: %s}]}}
                """.formatted(json(SHOW))));
    }

    private RunView ended(RunId id) {
        return Await.until(
                "the run has ended and all is collected",
                () -> site.run(id),
                run -> run.finishedAt() != null
                        && run.cells().stream()
                                .flatMap(cell -> cell.attempts().stream())
                                .allMatch(RunView.Attempt::collected));
    }

    private Map<String, String> variables(RunId run, String job) {
        return Pattern.compile("(\\w+) is ([\\w+/=]*)\\.")
                .matcher(site.wholeLog(run, job))
                .results()
                .collect(Collectors.toMap(
                        shown -> shown.group(1),
                        shown -> new String(Base64.getDecoder().decode(shown.group(2)), UTF_8)));
    }

    private HttpResponse<String> post(String request, String key) {
        return Site.send(
                to("/api/v1/requests/run")
                        .header("Idempotency-Key", key)
                        .POST(HttpRequest.BodyPublishers.ofString(request)),
                Site.ADMIN);
    }

    private String session() {
        String cookie = Site.send(to("/sign-in").POST(HttpRequest.BodyPublishers.ofString("token=" + Site.ADMIN)), "")
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        return cookie.substring(0, cookie.indexOf(';'));
    }

    private HttpResponse<String> page(String path, String session) {
        return Site.send(to(path).header("Cookie", session), "");
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(site.sluice.url() + path));
    }

    private static AttemptId attempt(RunView run, int cell) {
        return run.cells().get(cell).attempts().get(0).id();
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String json(Object value) {
        return new String(Json.write(value), UTF_8);
    }
}
