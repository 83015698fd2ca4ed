package dev.sluice.cli.stack;

import dev.sluice.api.Problem;
import dev.sluice.cli.Failure;
import dev.sluice.embedded.Ports;
import dev.sluice.events.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.httpproxy.Body;
import io.vertx.httpproxy.HttpProxy;
import io.vertx.httpproxy.ProxyContext;
import io.vertx.httpproxy.ProxyInterceptor;
import io.vertx.httpproxy.ProxyOptions;
import io.vertx.httpproxy.ProxyResponse;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one port that users and GitHub see. It streams each request to its service, and the answer back. */
final class FrontDoor implements AutoCloseable {
    private static final Pattern ADMISSION_PATHS = Pattern.compile("/(webhooks|api/v1/requests)(/|$)");
    private static final Pattern CACHE_PATHS = Pattern.compile("/api/v1/cache(/|$)");
    private static final Pattern PRIVATE_FOLDERS = Pattern.compile("(?i)internal|q");
    /** Above the 5,000 requests that may wait for logs, each of which holds one, so that they hold up no page. */
    private static final int CONNECTIONS_PER_SERVICE = 6_000;

    private static final int WAITING_REQUESTS = 4096;
    private static final int IDLE_SECONDS = 300;
    private static final int CONNECT_MILLIS = 5000;

    /** A container that is made anew has another address, and Docker's DNS would have the old one kept for ten minutes. */
    private static final int DNS_SECONDS = 5;

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setAddressResolverOptions(new AddressResolverOptions().setCacheMaxTimeToLive(DNS_SECONDS))
            .setBlockedThreadCheckInterval(Duration.ofHours(1).toMillis())
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));

    /** Before services on the loopback ports that follow its own. */
    static FrontDoor open(String host, int port) throws InterruptedException {
        return open(
                InetSocketAddress.createUnresolved(host, port),
                Stream.of(Service.values())
                        .collect(Collectors.toMap(
                                service -> service,
                                service -> InetSocketAddress.createUnresolved(Ports.LOOPBACK, service.port(port)))),
                "--port and --host");
    }

    /** @param settings what sets the address, for the advice when it cannot be used */
    static FrontDoor open(InetSocketAddress address, Map<Service, InetSocketAddress> services, String settings)
            throws InterruptedException {
        String host = address.getHostString();
        int port = address.getPort();
        FrontDoor door = new FrontDoor();
        try {
            door.listen(host, port, services)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get();
            return door;
        } catch (ExecutionException e) {
            door.close();
            throw Failure.usage("cannot listen on port " + port + " of " + host + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". See " + settings);
        }
    }

    private Future<?> listen(String host, int port, Map<Service, InetSocketAddress> services) {
        var client = vertx.createHttpClient(
                new HttpClientOptions().setMaxChunkSize(64 * 1024).setConnectTimeout(CONNECT_MILLIS),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_SERVICE).setMaxWaitQueueSize(WAITING_REQUESTS));
        HttpProxy proxy = HttpProxy.reverseProxy(new ProxyOptions().setSupportWebSocket(false), client)
                .originSelector(request -> Future.succeededFuture(SocketAddress.inetSocketAddress(
                        Objects.requireNonNull(services.get(serviceFor(request.path()))))))
                .addInterceptor(new ExplainOutage());
        return vertx.createHttpServer(new HttpServerOptions()
                        .setHttp2ClearTextEnabled(false)
                        .setHandle100ContinueAutomatically(true)
                        .setMaxChunkSize(64 * 1024)
                        .setIdleTimeout(IDLE_SECONDS))
                .requestHandler(request -> {
                    if (isPublic(request.path())) {
                        proxy.handle(request);
                    } else {
                        refuse(request);
                    }
                })
                .listen(port, host);
    }

    /** Services decode a path and resolve its dots before they route it, so no spelling of /internal or /q may pass. */
    private static boolean isPublic(@Nullable String path) {
        if (path == null || !path.startsWith("/")) {
            return false;
        }
        try {
            List<String> names = Stream.of(
                            URLDecoder.decode(path, StandardCharsets.UTF_8).split("/"))
                    .map(name -> name.replaceFirst("(?s);.*", ""))
                    .filter(name -> !name.isEmpty() && !name.equals("."))
                    .toList();
            return !names.contains("..")
                    && (names.isEmpty()
                            || !PRIVATE_FOLDERS.matcher(names.get(0)).matches());
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static void refuse(HttpServerRequest request) {
        Problem problem = new Problem("Not Found", 404, "The front door does not pass this path on.");
        request.response()
                .setStatusCode(problem.status())
                .putHeader("Content-Type", Problem.MEDIA_TYPE)
                .end(Buffer.buffer(Json.write(problem)));
    }

    private static Service serviceFor(String path) {
        if (CACHE_PATHS.matcher(path).lookingAt()) {
            return Service.PROVISIONER;
        }
        return ADMISSION_PATHS.matcher(path).lookingAt() ? Service.ADMISSION : Service.REPORTER;
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private static final class ExplainOutage implements ProxyInterceptor {
        @Override
        public Future<ProxyResponse> handleProxyRequest(ProxyContext context) {
            context.request().headers().remove("Expect");
            // The reporter compares a form's Origin with the Host that the browser sent.
            context.request().setAuthority(context.request().proxiedRequest().authority());
            return context.sendRequest().otherwise(cause -> {
                Service service = serviceFor(context.request().proxiedRequest().path());
                Problem problem = new Problem(
                        "Service Unavailable", 503, service.word() + " does not answer; it may be starting");
                return context.request()
                        .release()
                        .response()
                        .setStatusCode(problem.status())
                        .putHeader("Content-Type", Problem.MEDIA_TYPE)
                        .putHeader("Retry-After", "5")
                        .setBody(Body.body(Buffer.buffer(Json.write(problem))));
            });
        }
    }
}
