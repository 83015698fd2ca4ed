package dev.sluice.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.api.TestCase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This module's tests have a heap of 64 MB, and src/test/programs/generate.sh writes their reports. */
class JUnitReaderTest {
    private static final String SECRET = "αβγδεζηθικλμνξ";

    private final JUnitReader reader =
            new JUnitReader("/ci/rocket", text -> text.replace(SECRET, "*".repeat(SECRET.length())));
    private final List<TestCase> cases = new ArrayList<>();

    @Test
    void readsPytest() throws Exception {
        assertThat(read(fixture("pytest")))
                .containsExactly(
                        "FAILED pytest.tests.test_broken tests/test_broken.py:1",
                        "PASSED tests.test_orbit.test_passes",
                        "FAILED tests.test_orbit.test_fails tests/test_orbit.py:5",
                        "FAILED tests.test_orbit.test_errs tests/test_orbit.py:10",
                        "SKIPPED tests.test_orbit.test_skipped",
                        "SKIPPED tests.test_orbit.test_expected_failure");
        assertThat(cases.get(2).message()).isEqualTo("AssertionError: too low: é <&>\nassert 180 > 400");
        assertThat(cases.get(4).message()).isEqualTo("needs 8 GPUs");
    }

    @Test
    void readsGoogleTest() throws Exception {
        assertThat(read(fixture("googletest")))
                .containsExactly(
                        "PASSED Orbit.Passes",
                        "FAILED Orbit.Fails orbit_test.cc:6",
                        "SKIPPED Orbit.Skipped",
                        "SKIPPED Orbit.DISABLED_Later",
                        "SKIPPED Pad.Holds");
        assertThat(cases.get(1).details()).contains("180\n/ci/rocket/orbit_test.cc:7", "and again");
    }

    @Test
    void readsCTestWhoseUnbuiltTestIsNoSkip() throws Exception {
        assertThat(read(fixture("ctest")))
                .containsExactly(
                        "PASSED passes",
                        "FAILED fails orbit_test.cc:6",
                        "SKIPPED skipped",
                        "SKIPPED disabled",
                        "FAILED unbuilt",
                        "FAILED hangs");
        assertThat(cases.get(1).details()).endsWith("1 FAILED TEST");
        assertThat(cases.get(5).seconds()).isGreaterThan(0.9);
    }

    @Test
    void readsSurefireWhereOnlyARerunThatPassedIsFlaky() throws Exception {
        assertThat(read(fixture("surefire")))
                .containsExactly(
                        "PASSED OrbitTest.passes",
                        "FAILED OrbitTest.errs",
                        "FAILED OrbitTest.fails",
                        "FLAKY OrbitTest.flaky",
                        "SKIPPED OrbitTest.skipped");
        assertThat(cases.get(3).details()).startsWith("org.opentest4j.AssertionFailedError: expected: <2>");
    }

    @Test
    void readsNextest() throws Exception {
        assertThat(read(fixture("nextest")))
                .containsExactly(
                        "FLAKY rocket.flaky orbit.rs:11", "FAILED rocket.fails orbit.rs:6", "PASSED rocket.passes");
    }

    @Test
    void suitesNestAndTheirOwnFailuresCount() throws Exception {
        assertThat(read("""
                <testsuites failures="2"><testsuite name="outer">
                  <testsuite name="inner"><testcase name="a" time="1,234.5"/><error message="no GPU">log</error></testsuite>
                  <testsuite name="crashed" errors="1"/>
                  <testcase name="b" file="/ci/rocket/build/../b.c" line="7" time="NaN"><failure/><skipped/></testcase>
                  <testcase name="c" file="../c.c" line="7"><failure>/usr/include/c.h:1</failure></testcase>
                </testsuite></testsuites>"""))
                .containsExactly(
                        "PASSED inner.a",
                        "FAILED inner.(suite)",
                        "FAILED crashed.(suite)",
                        "FAILED outer.b b.c:7",
                        "FAILED outer.c");
        assertThat(cases).extracting(TestCase::seconds).containsExactly(1234.5, null, null, null, null);
        assertThat(cases.get(1).details()).isEqualTo("log");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, true, UTF-8",
        "UTF-16LE, true, UTF-16",
        "UTF-16BE, true, utf-8",
        "UTF-16LE, false, UTF-16",
        "UTF-8, false, UTF-16",
        "ISO-8859-1, false, ISO-8859-1"
    })
    void readsFilesAsPeopleSaveThem(String encoding, boolean mark, String declared) throws Exception {
        String report = fixture("pytest").replace("utf-8", declared).replace("\n", "\r\n");
        read(new ByteArrayInputStream(((mark ? "\ufeff" : "") + report).getBytes(Charset.forName(encoding))));
        assertThat(cases).hasSize(6);
        assertThat(cases.get(2).message()).contains("é");
        assertThat(cases.get(2).line()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <testsuite>~<testcase name='a'/>~<testcase name='b'>~</testsuite> | line 4: malformed XML: The element type "testcase" must be | 1
            <testsuite>~<testcase name='a'/>~<testcase                        | line 3: malformed XML                    | 1
            ``                                                                | line 1: the file is empty                | 0
            PASS 3 of 3                                                       | line 1: malformed XML                    | 0
            <html/>                                                           | line 1: expected <testsuites>            | 0
            <?xml version='1.0' encoding='runes'?><testsuite/>                | line 1: the encoding runes is unknown    | 0
            <!DOCTYPE t [<!ENTITY e 'x'>]><testsuite name='&e;'/>             | line 1: a report may not have a DOCTYPE  | 0
            <testsuite><testcase name='a'><testcase name='b'/>                | line 1: a test case lies within another  | 0
            """)
    void aBadReportIsNamedWithItsLineAndKeepsEarlierCases(String report, String message, int kept) {
        assertThatThrownBy(() -> read(report.replace('~', '\n')))
                .isInstanceOf(UnreadableReport.class)
                .hasMessageStartingWith("out/r.xml, " + message);
        assertThat(cases).hasSize(kept);
    }

    @Test
    void depthNamesAttributesAndCommentsHaveLimits() throws Exception {
        IntFunction<String> nested = levels -> "<testsuite>".repeat(levels) + "</testsuite>".repeat(levels);
        read(nested.apply(64));
        assertThatThrownBy(() -> read(nested.apply(65))).hasMessageContaining("more than 64 deep");
        IntFunction<String> names = count -> "<testsuite>" + many(count - 1, "<a#/>") + "</testsuite>";
        read(names.apply(5_000));
        assertThatThrownBy(() -> read(names.apply(5_001))).hasMessageContaining("different names");
        read("<testsuite" + many(100, " a#=''") + "/>");
        assertThatThrownBy(() -> read("<testsuite" + many(101, " a#=''") + "/>"))
                .isInstanceOf(UnreadableReport.class)
                .hasMessageContaining("attributes");
        IntFunction<String> comment = length -> "<testsuite><!--" + "x".repeat(length - 7) + "--></testsuite>";
        read(comment.apply(950_000));
        assertThatThrownBy(() -> read(comment.apply(1_050_000))).hasMessageContaining("more than 1000000 characters");
        assertThatThrownBy(() -> read(repeated("<testsuite><!--", "x".repeat(1000), 80_000, "--></testsuite>")))
                .hasMessageContaining("more than 1000000 characters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <failure>                           | </failure>
            <failure><![CDATA[                  | ]]></failure>
            <failure/><system-out>              | </system-out>
            <failure message="                  | "/>
            """)
    void textLargerThanTheHeapIsShortened(String open, String close) throws Exception {
        read(repeated(
                "<testsuite><testcase name='a'>" + open + "first",
                "x".repeat(990) + " 🚀 &lt;",
                70_000,
                "last" + close + "</testcase><testcase name='b'/></testsuite>"));

        assertThat(cases).hasSize(2);
        if (open.contains("message")) {
            assertThat(cases.get(0).message()).startsWith("first").hasSizeLessThanOrEqualTo(TestCase.MAX_MESSAGE);
        } else {
            assertThat(cases.get(0).details())
                    .startsWith("first")
                    .endsWith("last")
                    .hasSizeLessThanOrEqualTo(TestCase.MAX_DETAILS);
        }
    }

    @Test
    void aHundredThousandCasesStreamThrough() throws Exception {
        String fixture = fixture("googletest");
        String five = fixture.substring(fixture.indexOf("<testsuite "), fixture.indexOf("</testsuites>"));
        int[] count = {0};
        reader.read("r.xml", repeated("<testsuites>", five, 20_000, "</testsuites>"), test -> count[0]++);
        assertThat(count[0]).isEqualTo(100_000);
    }

    @Property(seed = "1", tries = 50)
    void noPartOfASecretSurvivesACut(@ForAll @IntRange(max = 14) int shift) throws Exception {
        String text = "x".repeat(shift) + SECRET.repeat(20_000) + "x".repeat(shift);
        cases.clear();
        read(
                "<testsuite><testcase classname='%1$s' name='%1$s'><failure message='%1$s'>%1$s</failure></testcase></testsuite>"
                        .formatted(text));
        assertThat(cases.toString()).contains("****").doesNotContainPattern("[α-ξ]");
    }

    @Property(seed = "2", tries = 300)
    void aReportThatIsCutAnywhereIsUnreadable(@ForAll @IntRange(max = 1900) int length) throws IOException {
        String part = fixture("pytest").substring(0, length);
        assertThatThrownBy(() -> read(part)).isInstanceOf(UnreadableReport.class);
    }

    @Test
    void aBrokenStreamIsNotBlamedOnTheReport() {
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("the line is down");
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return read();
            }
        };
        assertThatThrownBy(() -> read(new SequenceInputStream(repeated("<testsuite>", " ", 999, " "), broken)))
                .isInstanceOf(IOException.class);
    }

    private static String many(int count, String item) {
        return IntStream.range(0, count)
                .mapToObj(n -> item.replace("#", String.valueOf(n)))
                .collect(Collectors.joining());
    }

    private static InputStream repeated(String before, String part, int times, String after) {
        byte[] bytes = part.getBytes(UTF_8);
        List<InputStream> parts = new ArrayList<>(List.of(new ByteArrayInputStream(before.getBytes(UTF_8))));
        IntStream.range(0, times).forEach(time -> parts.add(new ByteArrayInputStream(bytes)));
        parts.add(new ByteArrayInputStream(after.getBytes(UTF_8)));
        return new SequenceInputStream(Collections.enumeration(parts));
    }

    private static String fixture(String tool) throws IOException {
        try (InputStream in = JUnitReaderTest.class.getResourceAsStream(tool + ".xml")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private List<String> read(String report) throws IOException, UnreadableReport {
        return read(new ByteArrayInputStream(report.getBytes(UTF_8)));
    }

    private List<String> read(InputStream report) throws IOException, UnreadableReport {
        reader.read("out/r.xml", report, cases::add);
        return cases.stream()
                .map(test -> test.outcome() + " " + test.fullName()
                        + (test.file() == null ? "" : " " + test.file() + ":" + test.line()))
                .toList();
    }
}
