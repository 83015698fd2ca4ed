package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.WaitUntilState;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.browser.Browser;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Logs in Chromium. The page takes the times itself, so the driver's delays are in none. */
final class LogPages {
    private static final int LINES = 40;
    private static final int OPENINGS = 5;

    /** Each line holds the time of its writing. It counts as shown at the first frame that has it. */
    private static final String WATCH_TICKS = """
            count => {
              const delays = new Map();
              window.ticks = new Promise((done, fail) => {
                setTimeout(() => fail(new Error(delays.size + ' lines arrived')), 90000);
                const frame = () => {
                  for (const line of document.querySelectorAll('.line')) {
                    const written = /tick (\\d+\\.\\d+) tock/.exec(line.textContent)?.[1];
                    if (written && !delays.has(written) && line.checkVisibility()) delays.set(written, Date.now() - written * 1000);
                  }
                  if (delays.size < count) requestAnimationFrame(frame); else done([...delays.values()]);
                };
                frame();
              });
            }""";

    /** Gives the time since the navigation began. */
    private static final String AWAIT_LINES = """
            text => new Promise((done, fail) => {
              setTimeout(() => fail(new Error('no line shows ' + text)), 60000);
              const shows = line => line.textContent.includes(text) && line.checkVisibility();
              const frame = () => [...document.querySelectorAll('.line')].some(shows)
                ? requestAnimationFrame(() => done(performance.now()))
                : requestAnimationFrame(frame);
              frame();
            })""";

    private LogPages() {}

    static void live(Reported site) throws IOException, InterruptedException {
        Path gate = site.stamps().folder.resolve("watching");
        // The pauses vary, so that the lines fall on every phase of the cluster's watch.
        RunId run = site.start(site.repository("acme/live", """
                talk:
                  steps:
                    - name: Talk
                      run: |
                        echo listening
                        timeout 120 sh -c 'until test -e %s; do sleep 0.1; done'
                        for _ in $(seq %s); do echo "tick $EPOCHREALTIME tock"; sleep "0.$((150 + RANDOM %% 300))"; done
                        sleep 1
                """.formatted(gate, LINES)));
        Await.until("the job runs", () -> site.view(run).state(), RunState.RUNNING::equals);
        try (Browser browser = Browser.start();
                Page page = signedIn(browser, site)) {
            open(page, site, run, "listening");
            page.evaluate(WATCH_TICKS, LINES);
            Files.createFile(gate);
            List<?> delays = (List<?>) requireNonNull(page.evaluate("() => window.ticks"));
            Samples samples = Samples.of(delays, LogPages::millis);
            Figures.print("a log line, from the job to a frame in Chromium", samples);
            Figures.print("  the slowest", samples.percentile(100));
        }
        site.awaitCollected(run, RunState.PASSED);
    }

    static void large(Reported site) throws IOException, InterruptedException {
        RunId run = site.start(site.repository("acme/verbose", """
                talk:
                  steps:
                    - name: Talk
                      run: |
                        awk 'BEGIN { for (n = 0; n < 1219000; n++) printf "\\033[32mpassed\\033[0m %07d all_reduce of floats over sixteen ranks, within tolerance\\n", n }'
                """));
        site.awaitCollected(run, RunState.PASSED);
        // It may be collected while Kafka still has some of its log.
        Visitor admin = site.admin();
        String log = "/api/v1/runs/" + run + "/logs/" + new AttemptId(run, 0, 1);
        Figures.print("the large log", admin.lengthOnceComplete(log), "bytes");
        List<Duration> times = new ArrayList<>();
        try (Browser browser = Browser.start()) {
            for (int opening = 0; opening < OPENINGS; opening++) {
                try (Page page = signedIn(browser, site)) {
                    times.add(open(page, site, run, "all_reduce"));
                }
            }
        }
        Figures.print("  its page, until lines show, with an empty cache", Samples.of(times, time -> time));
        Figures.print("  the first of those", times.get(0));
    }

    private static Page signedIn(Browser browser, Reported site) throws IOException, InterruptedException {
        var session = site.admin().session();
        Page page = browser.newPage();
        page.context()
                .addCookies(List.of(new Cookie(session.getName(), session.getValue())
                        .setUrl(site.sluice().url() + "/")));
        return page;
    }

    private static Duration open(Page page, Reported site, RunId run, String text) {
        page.navigate(
                site.sluice().url() + "/runs/" + run + "/logs/" + new AttemptId(run, 0, 1),
                new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
        return millis(requireNonNull(page.evaluate(AWAIT_LINES, text)));
    }

    private static Duration millis(Object number) {
        return Duration.ofMillis(((Number) number).longValue());
    }
}
