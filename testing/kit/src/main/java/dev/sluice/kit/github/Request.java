package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

final class Request {
    final Instant arrivedAt;
    final byte[] body;
    private final HttpExchange exchange;
    private final Matcher path;

    Request(HttpExchange exchange, Matcher path, byte[] body, Instant arrivedAt) {
        this.exchange = exchange;
        this.path = path;
        this.body = body;
        this.arrivedAt = arrivedAt;
    }

    /** A path parameter, by its name in the route. */
    String parameter(String name) {
        return URLDecoder.decode(path.group(name.replace("_", "")).replace("+", "%2B"), UTF_8);
    }

    long number(String name) {
        if (!parameter(name).matches("\\d{1,18}")) {
            throw ApiError.notFound();
        }
        return Long.parseLong(parameter(name));
    }

    Optional<String> query(String name) {
        return queryParts()
                .filter(part -> part.startsWith(name + "="))
                .map(part -> URLDecoder.decode(part.substring(name.length() + 1), UTF_8))
                .findFirst();
    }

    int pageSize() {
        return Math.min(100, query("per_page").map(Integer::parseInt).orElse(30));
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
    }

    String bearer() {
        return credentials("Bearer");
    }

    String credentials(String scheme) {
        return header("Authorization")
                .filter(value -> value.startsWith(scheme + " "))
                .map(value -> value.substring(scheme.length() + 1))
                .orElseThrow(() -> new ApiError(401, "Requires authentication"));
    }

    JsonNode json() {
        try {
            return Shapes.JSON.readTree(body);
        } catch (IOException e) {
            throw new ApiError(400, "Problems parsing JSON");
        }
    }

    String urlWith(String name, Object value) {
        String query = Stream.concat(
                        queryParts().filter(part -> !part.startsWith(name + "=")), Stream.of(name + "=" + value))
                .collect(joining("&"));
        return "http://" + header("Host").orElseThrow()
                + exchange.getRequestURI().getRawPath() + "?" + query;
    }

    private Stream<String> queryParts() {
        return Stream.ofNullable(exchange.getRequestURI().getRawQuery()).flatMap(query -> Stream.of(query.split("&")));
    }
}
