package dev.sluice.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.cli.Failure;
import dev.sluice.embedded.Ports;
import dev.sluice.github.AppManifest;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The page on loopback that sends a browser to GitHub with the manifest, and takes the code that it brings back. Other
 * users of this machine can reach it, so it answers only to those who know the state.
 */
final class OneTimePage implements AutoCloseable {
    /** As long as GitHub allows the flow. */
    private static final int PATIENCE_MINUTES = 60;

    private static final String RETURN_PATH = "/created";

    private final String state = dev.sluice.embedded.Secrets.generate();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Arrival> arrival = new CompletableFuture<>();
    private final HttpServer server;

    /** A browser that has come back from GitHub, and waits to hear how it went. */
    record Arrival(String code, HttpExchange browser) {
        void succeed(String installLink) {
            send(
                    browser,
                    200,
                    "<p>The App is made. <a href=\"%s\">Install it on your repositories</a>, then go back to the terminal."
                            .formatted(escaped(installLink)));
        }

        void fail() {
            send(browser, 500, "<p>Setup did not finish. The terminal says why, and how to go on.");
        }
    }

    /** @param port 0 for any that is free */
    OneTimePage(int port) throws IOException {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (BindException e) {
            throw Failure.usage("cannot listen on port " + port + ": " + e.getMessage() + ". See --port");
        }
    }

    int port() {
        return server.getAddress().getPort();
    }

    URI returnUrl() {
        return local(RETURN_PATH);
    }

    /** Returns the address to open. */
    URI offer(AppManifest manifest, String gitHubForm) {
        String form = """
                <p>GitHub will ask you to confirm a private App with these permissions: %s.
                <form method="post" action="%s">
                <input type="hidden" name="manifest" value="%s">
                <button>Create the App on GitHub</button>
                </form>""".formatted(
                        manifest.defaultPermissions().entrySet().stream()
                                .map(permission -> permission.getValue() + " "
                                        + permission.getKey().replace('_', ' '))
                                .collect(Collectors.joining(", ")),
                        escaped(gitHubForm + "?state=" + state),
                        escaped(manifest.json()));
        server.setExecutor(threads);
        server.createContext("/", browser -> answer(browser, form));
        server.start();
        return local("/?state=" + state);
    }

    Arrival await() throws InterruptedException {
        try {
            return arrival.get(PATIENCE_MINUTES, TimeUnit.MINUTES);
        } catch (TimeoutException | ExecutionException e) {
            throw Failure.infrastructure("no browser came back from GitHub within an hour. Run setup again");
        }
    }

    private void answer(HttpExchange browser, String form) {
        Optional<String> code = parameter(browser, "code");
        if (!MessageDigest.isEqual(parameter(browser, "state").orElse("").getBytes(UTF_8), state.getBytes(UTF_8))) {
            send(browser, 403, "<p>Open the whole address that <code>sluice setup</code> printed.");
        } else if (!browser.getRequestURI().getPath().equals(RETURN_PATH)) {
            send(browser, 200, form);
        } else if (code.isEmpty() || !arrival.complete(new Arrival(code.get(), browser))) {
            send(browser, 400, "<p>This address has no code, or has been used.");
        }
    }

    private static Optional<String> parameter(HttpExchange browser, String name) {
        return Pattern.compile("(?:^|&)" + name + "=([\\w-]{1,200})(?:&|$)")
                .matcher(String.valueOf(browser.getRequestURI().getRawQuery()))
                .results()
                .findFirst()
                .map(found -> found.group(1));
    }

    private static void send(HttpExchange browser, int status, String body) {
        byte[] page = ("<!doctype html><html lang=\"en\"><title>Sluice setup</title><h1>Sluice setup</h1>\n" + body)
                .getBytes(UTF_8);
        browser.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
        browser.getResponseHeaders().set("Cache-Control", "no-store");
        browser.getResponseHeaders().set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
        try (browser) {
            browser.sendResponseHeaders(status, page.length);
            browser.getResponseBody().write(page);
        } catch (IOException e) {
            // The browser has left, and the terminal says the same.
        }
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }

    private URI local(String path) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + port() + path);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
