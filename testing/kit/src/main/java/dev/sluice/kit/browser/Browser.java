package dev.sluice.kit.browser;

import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * The Chromium on PATH, headless, for one thread at a time. A module that uses it adds com.microsoft.playwright:playwright
 * to its own dependencies, since the kit does not pass those 205 MB on.
 */
public final class Browser implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;
    private static final List<String> OFFLINE = List.of(
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    private static @Nullable Browser shared;

    private final Playwright playwright;
    private final com.microsoft.playwright.Browser chromium;

    private Browser(Path program) {
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        chromium = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(program)
                        .setArgs(OFFLINE));
    }

    /** The browser of this JVM, which ends with it. Without Chromium the calling test is skipped, or fails if CI=true. */
    public static synchronized Browser shared() {
        Assumptions.assumeTrue("true".equals(System.getenv("CI")) || program().isPresent(), "chromium is not on PATH");
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** A browser of the caller's own, to close. */
    public static Browser start() {
        return new Browser(program().orElseThrow(() -> new IllegalStateException("chromium is not on PATH")));
    }

    /** A tab with no cookies, which it shares with no other. Close it. */
    public Page newPage() {
        return newPage(new NewContextOptions());
    }

    public Page newPage(NewContextOptions options) {
        Page page = chromium.newContext(options).newPage();
        page.setDefaultTimeout(PATIENCE_MILLIS);
        return page;
    }

    @Override
    public void close() {
        playwright.close();
    }

    private static Optional<Path> program() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "chromium").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
    }
}
