package dev.sluice.provisioner.download;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Toolchain;
import dev.sluice.fuzz.Fuzz;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing is fetched: the address only stands under the pages' links. */
class IndexFuzzTest {
    private static final URI INDEX = URI.create("https://dl.test/pub/?prefix=a");

    @Test
    void anyPageGivesArchivesWithPlainNames() {
        Fuzz.of("""
                <!doctype html><html><base href="/pub/"><body><table>
                <tr><td><a href="rocm-7.1.0rc2.tar.gz">a</a></td></tr></table></body></html>
                """, """
                <ul><li><b><a href='https://dl.test:443/a%20b/../rocm-7.2%2Bg1.tar.gz?x#y'>b</a></b></ul>
                """, """
                <script>const files = [{"name": "a\\/rocm-6.4.tar.gz"}];</script>
                """)
                .with(
                        "<a>",
                        "<b>",
                        "</b>",
                        "<div>",
                        "<table>",
                        "<template>",
                        "<svg>",
                        "<select>",
                        "<frameset>",
                        "</body>",
                        "<li>",
                        "jar:",
                        "//[",
                        "%zz",
                        "../")
                .upTo(200_000)
                .check(500, html -> hasVersions(HtmlPage.read(html, INDEX)));
    }

    @Test
    void anyListingGivesArchivesWithPlainNamesOrIsRefused() {
        Fuzz.of(
                        """
                <?xml version="1.0"?><ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
                <EncodingType>url</EncodingType><IsTruncated>true</IsTruncated><NextMarker>a%2Fb</NextMarker>
                <Contents><Key>a/rocm-7.1.0.tar.gz</Key></Contents>
                <Contents><Key>rocm-7.2%2Bg1.tar.gz</Key></Contents></ListBucketResult>
                """,
                        "<!DOCTYPE a [<!ENTITY b 'c'>]><ListBucketResult><NextContinuationToken>t</NextContinuationToken></ListBucketResult>")
                .with("<a>", "<Key>", "<![CDATA[", "&#0;", "&b;", "%zz")
                .upTo(200_000)
                .check(500, IOException.class, xml -> hasVersions(BucketPage.read(xml, INDEX)));
    }

    private static boolean hasVersions(Page page) {
        assertThat(page.files()).allMatch(file -> file.name().matches("[\\w.+~-]+"));
        List<String> versions = page.files().stream()
                .flatMap(file -> Versions.in(file.name(), "rocm-" + Toolchain.VERSION_MARK + ".tar.gz", "7").stream())
                .sorted(Versions.ORDER)
                .toList();
        return !versions.isEmpty();
    }
}
