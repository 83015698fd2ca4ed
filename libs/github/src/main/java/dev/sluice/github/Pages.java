package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.github.GitHubFailure.Refused;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestResponse;

/** Follows GitHub's Link header. Only a page's number or cursor is taken from it, never an address. */
final class Pages {
    static final int SIZE = 100;
    private static final int MAX_PAGES = 100;
    private static final Pattern NEXT = Pattern.compile("<([^<>]*)>; *rel=\"next\"");
    private static final Pattern CURSOR = Pattern.compile("[?&]cursor=([^&]+)");

    private Pages() {}

    static <P, T> List<T> all(String what, IntFunction<RestResponse<P>> pageNumbered, Function<P, List<T>> items) {
        List<RestResponse<P>> pages = first(MAX_PAGES, pageNumbered);
        if (next(pages.get(pages.size() - 1)).isPresent()) {
            throw new Refused("GitHub had more than " + MAX_PAGES + " pages when asked to " + what, 200);
        }
        return pages.stream()
                .flatMap(page -> items.apply(page.getEntity()).stream())
                .toList();
    }

    static <P> List<RestResponse<P>> first(int atMost, IntFunction<RestResponse<P>> pageNumbered) {
        List<RestResponse<P>> pages = new ArrayList<>();
        do {
            pages.add(pageNumbered.apply(pages.size() + 1));
        } while (pages.size() < atMost && next(pages.get(pages.size() - 1)).isPresent());
        return pages;
    }

    static Optional<String> nextCursor(RestResponse<?> page) {
        return next(page).flatMap(url -> find(CURSOR, url)).map(cursor -> URLDecoder.decode(cursor, UTF_8));
    }

    private static Optional<String> next(RestResponse<?> page) {
        return Optional.ofNullable(page.getHeaderString("Link")).flatMap(links -> find(NEXT, links));
    }

    private static Optional<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
    }
}
