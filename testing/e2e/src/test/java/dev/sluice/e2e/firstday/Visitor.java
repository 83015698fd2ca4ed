package dev.sluice.e2e.firstday;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does what a browser does with the one-time page of setup. */
final class Visitor {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Visitor() {}

    record Form(URI action, String manifest) {
        /** Returns where GitHub sends the browser. */
        URI submit() {
            HttpResponse<String> answer = post(action, "manifest", manifest);
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(302);
            return URI.create(answer.headers().firstValue("Location").orElseThrow());
        }
    }

    static URI pageOf(SluiceCommand setup) throws IOException, InterruptedException {
        return URI.create(find("(http://127.0.0.1:\\d+/\\?state=\\w+)", setup.awaitOutput("Waiting for GitHub")));
    }

    static Form formAt(URI page) {
        String html = get(page).body();
        return new Form(
                URI.create(find("action=\"([^\"]+)\"", html)),
                find("name=\"manifest\" value=\"([^\"]+)\"", html)
                        .replace("&quot;", "\"")
                        .replace("&amp;", "&"));
    }

    static HttpResponse<String> get(URI url) {
        return send(HttpRequest.newBuilder(url));
    }

    static HttpResponse<String> post(URI url, String field, String value) {
        return send(HttpRequest.newBuilder(url)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(field + "=" + URLEncoder.encode(value, UTF_8))));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    static String find(String pattern, String text) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("%s in:%n%s", pattern, text).isTrue();
        return found.group(1);
    }
}
