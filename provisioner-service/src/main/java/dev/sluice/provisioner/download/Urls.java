package dev.sluice.provisioner.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;

/** URLs as browsers and object stores treat them. */
final class Urls {
    private Urls() {}

    /** Empty for a reference that is no URL. */
    static Optional<URI> resolve(URI base, String reference) {
        try {
            String absolute = reference.startsWith("?") ? withoutQuery(base) + reference : reference;
            return Optional.of(new URL(base.toURL(), absolute.replace(" ", "%20")).toURI());
        } catch (MalformedURLException | URISyntaxException e) {
            return Optional.empty();
        }
    }

    static String withoutQuery(URI uri) {
        return uri.toString().split("[?#]", 2)[0];
    }

    /** For a message. A redirect's query is often a signature, and its user part may be a password. */
    static String shown(URI uri) {
        return withoutQuery(uri).replaceFirst("//[^/]*@", "//...@");
    }

    /** Also a plus, which S3 would read as a space. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String encodePath(String path) {
        return encode(path).replace("%2F", "/");
    }

    /** Takes a part of a URI's raw path, where a plus is a plus. */
    static String decode(String raw) {
        return URLDecoder.decode(raw.replace("+", "%2B"), UTF_8);
    }
}
