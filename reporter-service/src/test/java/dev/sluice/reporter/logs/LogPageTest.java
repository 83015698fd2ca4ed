package dev.sluice.reporter.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.kit.browser.Browser;
import dev.sluice.reporter.access.Links;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** In real Chromium. Screenshots go to target/screenshots. */
@QuarkusTest
class LogPageTest extends LogFixture {
    @Inject
    Links links;

    private final List<String> complaints = new ArrayList<>();
    private Page page;

    @AfterEach
    void theBrowserHadNoComplaint() {
        if (page != null) {
            page.context().close();
        }
        assertThat(complaints).isEmpty();
    }

    @Test
    void aLiveLogGrowsStepByStepUntilItsVerdict() {
        start(local(PUBLIC_REPOSITORY));
        open(path());
        page.getByText("No output yet.").waitFor();

        store(new LogChunk(attempt, 0, "checked out\n".getBytes(UTF_8), false, LogChunk.Part.PROVISION));
        awaitLine("P1", "checked out");
        step(0, "Build", "10%\r50%");
        awaitLine("L2", "50%");
        print("\r100%\n<img src=x onerror=alert(1)>\n");
        awaitLine("L2", "100%");
        awaitLine("L3", "<img src=x onerror=alert(1)>");
        step(1, "Test", "first\n");
        page.locator(".fold[open]:has-text('Test') .state.running").waitFor();
        print("flood\n".repeat(20_000) + "last\n");
        awaitLine("L20007", "last");
        closeLog();
        finish(CellState.FAILED, 1);

        page.locator(".fold:has-text('Test') .state.failed").waitFor();
        assertThat(page.locator(".fold .name").allTextContents()).containsExactly("Provisioning", "Build", "Test");
        assertThat(page.locator("#folds img").count()).isZero();
        assertThat(page.locator(".line").count()).isLessThan(3100);
    }

    @Test
    void aFailedLogOpensAtItsFailingStepAndWorksByKeyboardInBothSchemesAndOnAPhone() {
        start(local("local/private"));
        store(new LogChunk(attempt, 0, "Checked out 3f2a91c\n".getBytes(UTF_8), true, LogChunk.Part.PROVISION));
        step(0, "Build", "Built the Needle\n");
        String palette = IntStream.of(30, 31, 32, 33, 34, 35, 36, 37, 90, 91, 92, 93, 94, 95, 96, 97, 41, 42, 47)
                .mapToObj(code -> "\033[" + code + "mcolour " + code + "\033[m ")
                .collect(Collectors.joining());
        step(
                1,
                "Halo exchange",
                " 0: " + palette + "\n 1: \033[38;2;255;255;0myellow\033[38;5;17m navy\n"
                        + "11: \033[1;31mFAILED\033[m nee\033[1mdle\033[m in " + "/long/path".repeat(20)
                        + "\n 1: \033[32mok\n");
        step(2, "Clean up", "done\n");
        closeLog();
        finish(CellState.FAILED, 1);
        URI link =
                QuarkusTransaction.requiringNew().call(() -> links.log(attempt)).orElseThrow();
        open(link.getRawPath() + "?" + link.getRawQuery());

        awaitLine("L8", " 1: ok");
        assertThat(page.locator(".fold[open] .name").allTextContents()).containsExactly("Halo exchange");
        page.keyboard().press("/");
        page.keyboard().type("NEEDLE\n");
        page.getByText("2 matching lines.").waitFor();
        for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
            assertThat(lowestContrast()).as("contrast in " + scheme).isGreaterThan(4.5);
            photograph(scheme.name().toLowerCase(Locale.ROOT));
        }
        page.locator("#hits a").first().press("Enter");
        page.locator("#L2.chosen").waitFor();
        page.keyboard().press("k");
        page.keyboard().press("Enter");
        page.locator("#L1.chosen").waitFor();

        page.setViewportSize(375, 740);
        photograph("phone");
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(375);

        page.getByLabel("Rank").fill("1");
        page.keyboard().press("Enter");
        page.locator("#L7").waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
        page.getByText("No matching lines.").waitFor();
        assertThat(page.locator(".line .text").allTextContents()).containsExactly(" 1: yellow navy", " 1: ok");
    }

    @Test
    void aLogOfAHundredMegabytesIsLoadedInWindowsAndSearchedInFull() {
        start(local(PUBLIC_REPOSITORY));
        step(0, "Test", "7: the only line of its rank\n");
        for (int block = 0; block < 100; block++) {
            print(IntStream.range(3 + block * 10_000, 3 + (block + 1) * 10_000)
                    .mapToObj(line -> "0: line " + line + " " + "x".repeat(84) + "\n")
                    .collect(Collectors.joining()));
        }
        closeLog();
        finish(CellState.PASSED, null);
        eventually().until(() -> !hasRows("log_piece"));

        open(path());
        page.locator("#L1000002").waitFor();
        assertThat(page.locator(".line").count()).isEqualTo(500);
        page.getByText("Earlier lines").click();
        page.locator("#L999003").waitFor();
        assertThat(page.locator(".line").count()).isEqualTo(1000);

        page.navigate("about:blank");
        page.navigate(reporter.resolve(path() + "#L654321").toString());
        assertThat(page.locator(".line.chosen .text").textContent()).startsWith("0: line 654321 ");
        page.waitForFunction("() => document.querySelector('.chosen').getBoundingClientRect().bottom < innerHeight");
        page.getByText("Later lines").click();
        page.locator("#L655000").waitFor();

        page.getByRole(AriaRole.SEARCHBOX).fill("line 987654 ");
        page.keyboard().press("Enter");
        page.locator("#hits a").click();
        page.locator("#L987654.chosen").waitFor();
        page.locator("#search-text").fill("line");
        page.keyboard().press("Enter");
        page.getByText("The first 200 matching lines. There are more.").waitFor();
        page.evaluate("scrollBy(0, 3000)");
        PlaywrightAssertions.assertThat(page.locator("#hits")).isInViewport();
        photograph("large");

        page.navigate(reporter.resolve(path() + "?rank=7").toString());
        awaitLine("L2", "7: the only line of its rank");
        assertThat(page.locator(".line").count()).isEqualTo(1);
    }

    @Test
    void aBinaryLogIsOfferedAsADownload() {
        start(local(PUBLIC_REPOSITORY));
        print(noise(100_000));
        closeLog();
        finish(CellState.FAILED, null);
        open(path());

        page.getByText("This log holds binary data").waitFor();
        photograph("binary");
        assertThat(page.locator(".line").count()).isZero();
        assertThat(page.waitForDownload(() -> page.getByText("Download it").click())
                        .path())
                .hasBinaryContent(noise(100_000));
    }

    @Test
    void nothingOfAPrivateLogIsGivenWithoutALinkOrThroughAnotherRun() throws Exception {
        start(local(PUBLIC_REPOSITORY));
        String open = path();
        RunId openRun = run.id();
        start(local("local/private"));
        for (String below : List.of("", "/outline", "/job/lines", "/provision/search?text=a", "/job/raw")) {
            assertThat(status(open + below)).as(below).isEqualTo(200);
            assertThat(status(path() + below)).as(below).isEqualTo(401);
            assertThat(status("/runs/" + openRun + "/logs/" + attempt + below))
                    .as(below)
                    .isEqualTo(404);
        }
        assertThat(status(open + "/job/lines?from=-1")).isEqualTo(400);
        assertThat(status(open + "/job/search?text=" + "a".repeat(201))).isEqualTo(400);
        assertThat(status(open + "/other/raw")).isEqualTo(404);
    }

    private int status(String path) throws Exception {
        return HTTP.send(HttpRequest.newBuilder(reporter.resolve(path)).build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private String path() {
        return "/runs/" + run.id() + "/logs/" + attempt;
    }

    private void open(String path) {
        page = Browser.shared().newPage(new NewContextOptions().setViewportSize(1100, 720));
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                complaints.add(message.text());
            }
        });
        page.navigate(reporter.resolve(path).toString());
    }

    private void awaitLine(String id, String text) {
        Locator line = page.locator(".fold[open] #" + id + " .text");
        eventually().until(line::allTextContents, List.of(text)::equals);
    }

    /** WCAG's ratio, of the worst coloured text against its step's background. */
    private double lowestContrast() {
        return ((Number) page.evaluate("""
                () => {
                  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
                  const light = (colour) => {
                    canvas.fillStyle = colour;
                    canvas.fillRect(0, 0, 1, 1);
                    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
                      .map((v) => (v <= 10 ? v / 3294 : ((v / 255 + 0.055) / 1.055) ** 2.4));
                    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
                  };
                  const ground = light(getComputedStyle(document.querySelector('.fold')).backgroundColor);
                  return [...document.querySelectorAll('.line .colour')]
                    .map((span) => light(getComputedStyle(span).color) / ground)
                    .map((ratio) => Math.max(ratio, 1 / ratio))
                    .reduce((a, b) => Math.min(a, b));
                }
                """)).doubleValue();
    }

    private void photograph(String name) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots/log-" + name + ".png")));
    }
}
