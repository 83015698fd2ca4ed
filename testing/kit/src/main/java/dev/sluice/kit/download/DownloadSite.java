package dev.sluice.kit.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Serves files on loopback. Paths start with a slash. Each folder that holds files has an HTML index at its path with
 * a final slash, and the whole site is also a bucket.
 */
public final class DownloadSite implements AutoCloseable {
    private static final int KEYS_PER_PAGE = 2;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final NavigableMap<String, Content> files = new ConcurrentSkipListMap<>();
    private final Map<String, HttpHandler> faults = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    private record Content(long length, Bytes bytes) {}

    private interface Bytes {
        InputStream open() throws IOException;
    }

    public DownloadSite() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    public URI url(String path) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
    }

    /** The S3-style index of a folder, which has two keys a page. */
    public URI bucket(String folder) {
        return url("/?list-type=2&prefix=" + encode(folder.substring(1)));
    }

    public void put(String path, byte[] bytes) {
        files.put(path, new Content(bytes.length, () -> new ByteArrayInputStream(bytes)));
    }

    public void put(String path, String text) {
        put(path, text.getBytes(UTF_8));
    }

    public void put(String path, Path file) {
        files.put(path, new Content(file.toFile().length(), () -> Files.newInputStream(file)));
    }

    public void remove(String path) {
        files.remove(path);
    }

    /** Answers for the path until it is mended. */
    public void handle(String path, HttpHandler handler) {
        faults.put(path, handler);
    }

    public void mend(String path) {
        faults.remove(path);
    }

    public void fail(String path, int status) {
        handle(path, exchange -> exchange.sendResponseHeaders(status, -1));
    }

    public void redirect(String path, String location) {
        handle(path, exchange -> {
            exchange.getResponseHeaders().add("Location", location);
            exchange.sendResponseHeaders(302, -1);
        });
    }

    /** The connection ends after half of the file. */
    public void cutShort(String path) {
        handle(path, exchange -> {
            sendFirstHalf(exchange, path).close();
            // Only an exception makes the server drop the connection.
            throw new IOException("cut short");
        });
    }

    /** The second half of the file waits for the latch. */
    public CountDownLatch stall(String path) {
        CountDownLatch resume = new CountDownLatch(1);
        handle(path, exchange -> {
            try (InputStream rest = sendFirstHalf(exchange, path)) {
                resume.await();
                rest.transferTo(exchange.getResponseBody());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        return resume;
    }

    /** How many requests were for a path that starts so. */
    public long requests(String start) {
        return requests.stream().filter(path -> path.startsWith(start)).count();
    }

    private InputStream sendFirstHalf(HttpExchange exchange, String path) throws IOException {
        Content content = Objects.requireNonNull(files.get(path), path);
        InputStream in = content.bytes().open();
        exchange.sendResponseHeaders(200, content.length());
        exchange.getResponseBody().write(in.readNBytes((int) content.length() / 2));
        exchange.getResponseBody().flush();
        return in;
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String query = exchange.getRequestURI().getRawQuery();
        requests.add(path);
        HttpHandler fault = faults.get(path);
        Content file = files.get(path);
        if (fault != null) {
            fault.handle(exchange);
        } else if (file != null) {
            send(exchange, file);
        } else if (path.equals("/") && query != null) {
            send(exchange, listing(query));
        } else if (path.endsWith("/") && !below(path).isEmpty()) {
            send(exchange, page(path));
        } else {
            exchange.sendResponseHeaders(404, -1);
        }
        exchange.close();
    }

    private List<String> below(String prefix) {
        return files.keySet().stream().filter(path -> path.startsWith(prefix)).toList();
    }

    private String page(String folder) {
        return below(folder).stream()
                .map(path -> path.substring(folder.length()))
                .filter(name -> !name.contains("/"))
                .map(name -> "<a href=\"" + encode(name) + "\">" + name + "</a>\n")
                .collect(Collectors.joining("", "<html><body><pre><a href=\"../\">../</a>\n", "</pre></body></html>"));
    }

    private String listing(String query) {
        String after = parameter(query, "continuation-token") + parameter(query, "marker");
        List<String> rest = below("/" + parameter(query, "prefix")).stream()
                .map(path -> path.substring(1))
                .filter(key -> key.compareTo(after) > 0)
                .toList();
        boolean truncated = rest.size() > KEYS_PER_PAGE;
        String token = truncated && parameter(query, "list-type").equals("2")
                ? "<NextContinuationToken>" + rest.get(KEYS_PER_PAGE - 1) + "</NextContinuationToken>"
                : "";
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ListBucketResult xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">"
                + "<IsTruncated>" + truncated + "</IsTruncated>" + token
                + rest.stream()
                        .limit(KEYS_PER_PAGE)
                        .map(key -> "<Contents><Key>" + key + "</Key></Contents>")
                        .collect(Collectors.joining())
                + "</ListBucketResult>";
    }

    private static String parameter(String query, String name) {
        Matcher value = Pattern.compile("(?:^|&)" + name + "=([^&]*)").matcher(query);
        return value.find() ? URLDecoder.decode(value.group(1), UTF_8) : "";
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static void send(HttpExchange exchange, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        send(exchange, new Content(bytes.length, () -> new ByteArrayInputStream(bytes)));
    }

    private static void send(HttpExchange exchange, Content content) throws IOException {
        exchange.sendResponseHeaders(200, content.length());
        byte[] buffer = new byte[256 * 1024];
        try (InputStream in = content.bytes().open()) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                exchange.getResponseBody().write(buffer, 0, count);
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
