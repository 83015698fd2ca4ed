package dev.sluice.provisioner.download;

import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Set;

/** GETs that stay within the allowed places. Unlike HttpClient, HttpURLConnection can time out in a body. */
final class Http {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Duration stall;

    Http(Duration stall) {
        this.stall = stall;
    }

    /** @param failed starts the reason of any obstacle */
    Body get(URI first, Allowed allowed, String failed) {
        allowed.check(first, failed + "it is at");
        URI uri = first;
        try {
            for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
                HttpURLConnection connection = connect(uri);
                int status = connection.getResponseCode();
                if (status == HttpURLConnection.HTTP_OK) {
                    return new Body(uri, connection, stall);
                }
                String location = connection.getHeaderField("Location");
                connection.disconnect();
                if (!REDIRECTS.contains(status) || location == null) {
                    boolean mayPass = status >= 500 || status == 408 || status == 429;
                    throw new Obstacle(
                            mayPass ? Outlook.DOUBTFUL : Outlook.LASTING,
                            failed + Urls.shown(uri) + " answers HTTP " + status + ".");
                }
                uri = redirect(uri, location, allowed, failed);
            }
        } catch (IOException e) {
            throw new Obstacle(
                    Outlook.DOUBTFUL,
                    failed + Urls.shown(uri) + " does not answer ("
                            + e.getClass().getSimpleName() + ": " + e.getMessage() + ").");
        }
        throw new Obstacle(
                Outlook.LASTING, failed + Urls.shown(first) + " redirects more than " + MAX_REDIRECTS + " times.");
    }

    private static URI redirect(URI from, String location, Allowed allowed, String failed) {
        String route = failed + Urls.shown(from) + " redirects to";
        URI to = Urls.resolve(from, location)
                .orElseThrow(() -> new Obstacle(Outlook.LASTING, route + " something that is no URL."));
        allowed.check(to, route);
        if ("https".equalsIgnoreCase(from.getScheme()) && !"https".equalsIgnoreCase(to.getScheme())) {
            throw new Obstacle(Outlook.LASTING, route + " " + Urls.shown(to) + ", which is not encrypted.");
        }
        return to;
    }

    private HttpURLConnection connect(URI uri) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) stall.toMillis());
        connection.setReadTimeout((int) stall.toMillis());
        connection.setRequestProperty("User-Agent", "Sluice");
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Accept-Encoding", "identity");
        return connection;
    }
}
