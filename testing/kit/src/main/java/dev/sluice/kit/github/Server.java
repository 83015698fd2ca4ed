package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Routes requests, injects faults, and keeps the list of calls. */
final class Server implements AutoCloseable {
    static final String API = "/api/v3";

    static {
        // Otherwise Nagle's algorithm holds each body back for 40 ms, which a benchmark would blame on Sluice.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Call> calls = new java.util.concurrent.ConcurrentLinkedQueue<>();
    private final List<String> crashes = new CopyOnWriteArrayList<>();
    private final List<Injected> faults = new ArrayList<>();
    private List<Route> routes = List.of();
    private Function<String, Optional<Fault>> lasting = route -> Optional.empty();

    private record Injected(String route, Predicate<String> path, Fault fault) {}

    Server() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + http.getAddress().getPort());
    }

    void start(List<Route> all) {
        routes = all;
        http.setExecutor(threads);
        http.createContext("/", exchange -> {
            try (exchange) {
                serve(exchange);
            }
        });
        http.start();
    }

    synchronized void inject(String route, Predicate<String> path, Fault fault) {
        if (routes.stream().noneMatch(known -> known.name().equals(route))) {
            throw new IllegalArgumentException("no route " + route + " among "
                    + routes.stream().map(Route::name).toList());
        }
        faults.add(new Injected(route, path, fault));
    }

    synchronized void injectLasting(Function<String, Optional<Fault>> faultOfRoute) {
        lasting = faultOfRoute;
    }

    List<Call> calls() {
        return List.copyOf(calls);
    }

    List<String> crashes() {
        return crashes;
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        Instant now = Instant.now();
        byte[] body = exchange.getRequestBody().readAllBytes();
        String line =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        String path = exchange.getRequestURI().getPath().replaceFirst("^" + API, "");
        for (Route route : routes) {
            Matcher matcher = route.pattern().matcher(line);
            if (matcher.matches()) {
                Optional<Fault> fault = takeFault(route, path);
                if (fault.orElse(null) instanceof Fault.Hang hang) {
                    hold(hang);
                }
                Reply reply = fault.flatMap(Server::replyInstead)
                        .orElseGet(() -> answer(route, new Request(exchange, matcher, body, now)));
                String sent = route.rest() ? new String(body, UTF_8) : "";
                calls.add(new Call(route.name(), path, sent, reply.status(), reply.jsonText(), now));
                if (fault.filter(Fault.LostReply.class::isInstance).isEmpty()) {
                    send(exchange, reply);
                }
                return;
            }
        }
        calls.add(new Call(line, path, "", 404, "", now));
        send(exchange, ApiError.notFound().reply());
    }

    private Reply answer(Route route, Request request) {
        try {
            if (request.header("User-Agent").isEmpty()) {
                throw new ApiError(403, "Please make sure your request has a User-Agent header");
            }
            if (request.header("X-GitHub-Api-Version")
                    .filter(version -> !version.equals("2022-11-28"))
                    .isPresent()) {
                throw new ApiError(400, "Unsupported API version");
            }
            return route.handler().apply(request);
        } catch (ApiError e) {
            return e.reply();
        } catch (RuntimeException e) {
            crashes.add(route.name() + " threw " + e);
            return new ApiError(500, e.toString()).reply();
        }
    }

    private synchronized Optional<Fault> takeFault(Route route, String path) {
        Optional<Injected> first = faults.stream()
                .filter(injected ->
                        injected.route().equals(route.name()) && injected.path().test(path))
                .findFirst();
        first.ifPresent(faults::remove);
        return first.map(Injected::fault).or(() -> lasting.apply(route.name()));
    }

    private void hold(Fault.Hang hang) throws IOException {
        hang.arrived().countDown();
        try {
            if (!hang.released().await(2, TimeUnit.MINUTES)) {
                crashes.add("a request that hung was never released");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the stand-in has stopped", e);
        }
    }

    private static Optional<Reply> replyInstead(Fault fault) {
        if (fault instanceof Fault.Invalid) {
            return Optional.of(new ApiError(422, "Validation Failed").reply());
        }
        if (fault instanceof Fault.ServerError) {
            return Optional.of(
                    new Reply(502, Map.of("Content-Type", "text/html"), "<h1>Bad Gateway</h1>".getBytes(UTF_8)));
        }
        if (fault instanceof Fault.RateLimit limit) {
            long reset = Instant.now().plus(limit.resetsIn()).getEpochSecond() + 1;
            return Optional.of(new ApiError(403, "API rate limit exceeded for installation")
                    .reply()
                    .with("x-ratelimit-remaining", "0")
                    .with("x-ratelimit-reset", Long.toString(reset)));
        }
        if (fault instanceof Fault.SecondaryRateLimit limit) {
            return Optional.of(new ApiError(429, "You have exceeded a secondary rate limit")
                    .reply()
                    .with("Retry-After", Long.toString(limit.retryAfter().toSeconds())));
        }
        return Optional.empty();
    }

    private static void send(HttpExchange exchange, Reply reply) throws IOException {
        reply.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
        exchange.getResponseBody().write(reply.body());
    }
}
