package dev.sluice.provisioner.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a channel's index whole, or not at all: a part of it could pass for a channel that lacks a version. */
final class Indexes {
    static final int MAX_PAGE_BYTES = 16 << 20;
    static final int MAX_PAGES = 200;
    private static final int MAX_FILES = 50_000;

    /** The first tag that tells a web page from a bucket's listing. */
    private static final Pattern TELLING_TAG =
            Pattern.compile("(?i)<(" + BucketPage.ROOT + "|!doctype html|html|body|pre|a|script)[\\s>/]");

    private final Http http;
    private final Duration timeLimit;

    Indexes(Http http, Duration timeLimit) {
        this.http = http;
        this.timeLimit = timeLimit;
    }

    /** @param wanted which names to keep */
    List<Page.File> read(URI index, Predicate<String> wanted, Allowed allowed, String failed) {
        long deadline = System.nanoTime() + timeLimit.toNanos();
        List<Page.File> files = new ArrayList<>();
        Optional<URI> next = Optional.of(index);
        for (int pages = 0; next.isPresent(); pages++) {
            if (pages == MAX_PAGES) {
                throw tooLarge(index, failed, MAX_PAGES + " pages");
            }
            try (Body body = http.get(next.get(), allowed, failed)) {
                Page page = parse(text(body, deadline, failed), body.uri());
                page.files().stream().filter(file -> wanted.test(file.name())).forEach(files::add);
                next = page.next();
            } catch (IOException e) {
                throw new Obstacle(Outlook.DOUBTFUL, failed + Urls.shown(index) + ": " + e.getMessage() + ".");
            }
            if (files.size() > MAX_FILES) {
                throw tooLarge(index, failed, MAX_FILES + " versions");
            }
        }
        return files;
    }

    private String text(Body body, long deadline, String failed) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        byte[] buffer = new byte[64 * 1024];
        for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
            if (text.size() + count > MAX_PAGE_BYTES) {
                throw tooLarge(body.uri(), failed, (MAX_PAGE_BYTES >> 20) + " MiB");
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("it takes more than " + timeLimit.toSeconds() + " s to read");
            }
            text.write(buffer, 0, count);
        }
        return text.toString(UTF_8).replaceFirst("^\\uFEFF", "").stripLeading();
    }

    private static Page parse(String text, URI uri) throws IOException {
        Matcher tag = TELLING_TAG.matcher(text);
        if (!tag.find()) {
            throw new IOException("it is neither an HTML page nor an S3 listing");
        }
        return tag.group(1).equals(BucketPage.ROOT) ? BucketPage.read(text, uri) : HtmlPage.read(text, uri);
    }

    private static Obstacle tooLarge(URI index, String failed, String limit) {
        return new Obstacle(Outlook.LASTING, failed + Urls.shown(index) + " has more than " + limit + ".");
    }
}
