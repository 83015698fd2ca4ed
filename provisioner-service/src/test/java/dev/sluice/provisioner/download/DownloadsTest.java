package dev.sluice.provisioner.download;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.Toolchain;
import dev.sluice.events.Toolchain.Channel;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.provisioner.Obstacle;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class DownloadsTest {
    private static final String PATTERN = "pkg-{version}.tar.gz";
    private static final String FILE = "/pub/pkg-1.0.tar.gz";

    private final DownloadSite site = new DownloadSite();
    private final Downloads downloads = new Downloads();
    private final Allowed pub = new Allowed("acme/rocket", Optional.of(List.of(site.url("/pub"))));

    @AfterEach
    void close() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''              |         |        | release multiarch 7.13.1
            7               |         |        | release multiarch 7.13.1
            7.13            |         |        | release multiarch 7.13.1
            7.13.2          |         |        | release gfx950 7.13.2
            7.14            |         |        | prerelease multiarch 7.14.0rc1
            7.14.0          |         |        | prerelease multiarch 7.14.0rc1
            7.14            |         | gfx950 | prerelease gfx950 7.14.0rc10
            7.14            | nightly |        | nightly multiarch 7.14.1a20260705
            7.14.1          |         |        | nightly multiarch 7.14.1a20260705
            7.14.0rc1       |         |        | prerelease multiarch 7.14.0rc1
            7.14.0rc2       |         |        | prerelease gfx950 7.14.0rc2
            7.14.0a20260612 |         |        | nightly multiarch 7.14.0a20260612
            7.14.0a20260613 |         |        | nightly gfx950 7.14.0a20260613
            7.15            |         |        | nightly multiarch 7.15.0a20260710
            7.16            | dev     |        | dev multiarch 7.16.0.dev0+abc123
            7.1             |         |        |
            7.14.           |         |        |
            7.14.0rc        |         |        |
            7.14.0a         |         |        |
            7.14.0a202606   |         |        |
            7.16            |         |        |
            """)
    void aPrefixResolvesByChannelAndThenByFile(String asked, String onlyChannel, String onlyFamily, String answer)
            throws IOException {
        publish("release", "multiarch", "7.9.0 7.13.0 7.13.1 tests-7.13.9 7.13.9-tests-1");
        publish("release", "gfx950", "7.13.0 7.13.2");
        publish("prerelease", "multiarch", "7.14.0rc0 7.14.0rc1");
        publish("prerelease", "gfx950", "7.14.0rc2 7.14.0rc10");
        publish("nightly", "multiarch", "7.14.0a20260611 7.14.0a20260612 7.14.1a20260705 7.15.0a20260710");
        publish("nightly", "gfx950", "7.14.0a20260612 7.14.0a20260613");
        publish("dev", "multiarch", "7.16.0.dev0+0ff123 7.16.0.dev0+abc123");
        List<String> channels =
                onlyChannel == null ? List.of("release", "prerelease", "nightly") : List.of(onlyChannel);
        List<String> files = (onlyFamily == null ? Stream.of("multiarch", "gfx950") : Stream.of(onlyFamily))
                .map(family -> "dist-" + family + "-{version}.tar.gz")
                .toList();

        for (Function<String, URI> style : List.<Function<String, URI>>of(
                site::url, site::bucket, folder -> site.url("/?prefix=" + folder.substring(1)))) {
            var toolchain = new Toolchain.Download(
                    "rocm",
                    asked,
                    channels.stream()
                            .map(name -> new Channel(name, style.apply("/" + name + "/"), false))
                            .toList(),
                    files,
                    null,
                    null,
                    null);
            if (answer == null) {
                assertThatThrownBy(() -> downloads.resolve(toolchain, Allowed.ANYWHERE))
                        .hasMessageContainingAll(
                                "no version that matches " + asked,
                                "release has 7.13.1, 7.13.0, 7.9.0 of dist-multiarch-{version}.tar.gz",
                                "nightly has 7.14.0a20260613, 7.14.0a20260612 of dist-gfx950");
            } else {
                Release release = downloads.resolve(toolchain, Allowed.ANYWHERE);
                assertThat(text(release, Allowed.ANYWHERE))
                        .isEqualTo(answer)
                        .startsWith(release.channel())
                        .endsWith(release.version());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF<!DOCTYPE html>\r\n<table><tr><td><A HREF=pkg-1.0%2Bx.tar.gz>pkg-1..&gt;</A><td>2 GB<tr><td><a href=a>a</a></table>",
                "<a href='/pub/pkg-1.0+x.tar.gz?a=1&amp;b=2#sha256=0'>x</a><!-- <a href='pkg-2.tar.gz'>old</a> --><a href='%'>bad</a>",
                "<html><head><base href='/pub/deep/'></head><ul><li><a href='../pkg-1.0+x.tar.gz'>x</a><li><a href='pkg-2.tar.gz.sig'>x</a></ul>",
                "<html><body><script>const files = [{\"name\": \"pkg-0.9.tar.gz\"},{\"name\": \"pkg-1.0+x.tar.gz\", \"mtime\": 1.5}];</script>",
                "<script>show(['\\/pub\\/pkg-1.0%2Bx.tar.gz'])</script>"
            })
    void pagesAreReadAsServersWriteThem(String page) throws IOException {
        site.put("/pub/", page);
        site.put("/pub/pkg-1.0+x.tar.gz", "right");
        assertThat(text(resolve("/pub/"), pub)).isEqualTo("right");
    }

    @Test
    void anIndexMayHaveFiftyThousandVersions() {
        String most = IntStream.range(0, 50_000)
                .mapToObj(n -> "<a href=\"pkg-1." + n + ".tar.gz\">a build</a>  2026-06-12  2G\n")
                .collect(Collectors.joining("", "<pre>", "</pre>"));
        site.put("/pub/", most);
        assertThat(resolve("/pub/").version()).isEqualTo("1.49999");
        site.put("/pub/more/", most + "<a href=pkg-2.tar.gz>one more</a>");
        assertThatThrownBy(() -> resolve("/pub/more/")).hasMessageContaining("50000 versions");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                                        | neither an HTML page nor an S3 listing
            <?xml version='1.0'?><Error><Code>SlowDown</Code></Error>                 | neither an HTML page nor an S3 listing
            <ListBucketResult><Contents><Key>a</Key>                                  | no S3 listing
            <ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>      | does not say where it goes on
            <ListBucketResult><IsTruncated>true</IsTruncated><NextMarker>a</NextMarker></ListBucketResult> | more than 200 pages
            <!DOCTYPE r [<!ENTITY e SYSTEM 'ENTITY_URL'>]><ListBucketResult><Key>&e;</Key></ListBucketResult> | no S3 listing
            """)
    void whatIsNoWholeListingIsAnErrorAndNotAnEmptyChannel(String page, String cause) {
        site.put("/pub/first/", page.replace("ENTITY_URL", site.url("/entity").toString()));
        assertFirstChannelFails(cause);
        assertThat(site.requests("/entity")).isZero();
    }

    @Test
    void anIndexThatIsDownOrCutShortOrTooLargeIsAnError() {
        assertFirstChannelFails("HTTP 404");
        site.put("/pub/first/", "<html>" + " ".repeat(Indexes.MAX_PAGE_BYTES));
        assertFirstChannelFails("more than 16 MiB");
        site.cutShort("/pub/first/");
        assertFirstChannelFails("broke off");
        site.fail("/pub/first/", 503);
        assertFirstChannelFails("HTTP 503");
        site.redirect("/pub/first/", "/pub/first/");
        assertFirstChannelFails("redirects more than 10 times");
        site.close();
        assertThatThrownBy(() -> resolve("/pub/")).hasMessageContaining("does not answer");
    }

    @Test
    void anIndexHasATimeLimit() {
        site.put(FILE, "x");
        assertThatThrownBy(() -> new Downloads(Duration.ofMinutes(1), Duration.ZERO).resolve(toolchain("/pub/"), pub))
                .hasMessageContaining("takes more than 0 s");
    }

    @Test
    void nothingOutsideDownloadFromIsAskedFor() throws IOException {
        site.put(FILE, "x");
        site.put("/pub/moved", "moved");
        site.put("/private/pkg-1.0.tar.gz", "secret");
        site.put("/pub/links/", "<a href='../../private/pkg-1.0.tar.gz'>x</a>");
        site.redirect("/pub/away/", "/private/");
        Release release = resolve("/pub/");
        site.redirect(FILE, "moved");
        assertThat(text(release, pub)).isEqualTo("moved");

        site.redirect("/pub/moved", "/private/pkg-1.0.tar.gz?signature=s3cret");
        assertThatThrownBy(() -> downloads.open(release, pub))
                .hasMessageContainingAll("redirects to", "outside the download-from of acme/rocket")
                .hasMessageNotContaining("s3cret");
        for (String index : List.of("/private/", "/pub/links/", "/pub/away/", "/pub/%2e%2e/private/")) {
            assertThatThrownBy(() -> resolve(index)).hasMessageContaining("outside the download-from");
        }
        assertThat(site.requests("/private")).isZero();
    }

    @Test
    void aDownloadThatEndsTooSoonOrStallsFails() throws IOException {
        site.put(FILE, "0123456789");
        Release release = resolve("/pub/");
        site.cutShort(FILE);
        assertThatThrownBy(() -> text(release, pub)).hasMessageEndingWith(FILE + " broke off after 5 of 10 bytes");

        site.stall(FILE);
        try (Body body = new Downloads(Duration.ofSeconds(3), Duration.ZERO).open(release, pub)) {
            assertThat(body.length()).hasValue(10);
            assertThatThrownBy(body::readAllBytes).hasMessageEndingWith(FILE + " stalled after 5 of 10 bytes");
        }
    }

    private void assertFirstChannelFails(String cause) {
        site.put("/pub/second/pkg-1.0.tar.gz", "x");
        assertThatThrownBy(() -> resolve("/pub/first/", "/pub/second/"))
                .isInstanceOf(Obstacle.class)
                .hasMessageContainingAll(
                        "Cannot read the index", site.url("/pub/first/").toString(), cause);
        assertThat(site.requests("/pub/second")).isZero();
    }

    private void publish(String channel, String family, String versions) {
        Stream.of(versions.split(" "))
                .forEach(version -> site.put(
                        "/" + channel + "/dist-" + family + "-" + version + ".tar.gz",
                        channel + " " + family + " " + version));
    }

    private Toolchain.Download toolchain(String... indexes) {
        return new Toolchain.Download(
                "pkg",
                "",
                Stream.of(indexes)
                        .map(path -> new Channel("main", site.url(path), false))
                        .toList(),
                List.of(PATTERN),
                null,
                null,
                null);
    }

    private Release resolve(String... indexes) {
        return downloads.resolve(toolchain(indexes), pub);
    }

    private String text(Release release, Allowed allowed) throws IOException {
        try (Body body = downloads.open(release, allowed)) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
