package dev.sluice.kit.github;

import java.time.Instant;

/**
 * One request and its answer.
 *
 * @param route as GitHub documents it, such as "POST /repos/{owner}/{repo}/check-runs"
 * @param path decoded, and without the API's prefix
 * @param at when the request arrived
 */
public record Call(String route, String path, String request, int status, String response, Instant at) {
    public boolean isWrite() {
        return !route.startsWith("GET ") && route.contains(" /repos/");
    }

    @Override
    public String toString() {
        return route + " (" + path + ") " + status;
    }
}
