package dev.sluice.junit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.api.TestCase;
import dev.sluice.fuzz.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class JUnitFuzzTest {
    @Test
    void anyBytesGiveCasesOfBoundedSizeOrAreUnreadable() throws IOException {
        List<String> samples = new ArrayList<>();
        for (String tool : List.of("pytest", "googletest", "ctest", "nextest", "surefire")) {
            try (InputStream in = getClass().getResourceAsStream(tool + ".xml")) {
                samples.add(new String(in.readAllBytes(), ISO_8859_1));
            }
        }
        samples.add("<?xml version='1.1' encoding='UTF-8'?><!DOCTYPE a [<!ENTITY b 'c'>]><testsuite/>");
        samples.add(
                "<?xml version='1.1' encoding='latin1'?><testsuite errors='1'><!-- a --><error>b</error></testsuite>");
        JUnitReader reader = new JUnitReader("/ci/rocket", UnaryOperator.identity());
        Fuzz.of(samples)
                .with(
                        "<a>",
                        "</a>",
                        "<testsuite>",
                        "<testcase>",
                        "<failure/>",
                        "<![CDATA[",
                        "]]>",
                        "<!--",
                        "<?a ",
                        "&#0;",
                        "&#x1F600;",
                        "&b;",
                        "xmlns:a",
                        "UTF-16",
                        "UTF-32",
                        "a.py:1: ")
                .upTo(2_000_000)
                .check(
                        500,
                        UnreadableReport.class,
                        text -> reader.read("r.xml", new ByteArrayInputStream(text.getBytes(ISO_8859_1)), test -> {
                            assertThat(test.name()).hasSizeLessThanOrEqualTo(TestCase.MAX_NAME);
                            assertThat(String.valueOf(test.details())).hasSizeLessThanOrEqualTo(TestCase.MAX_DETAILS);
                        }));
    }

    @Test
    void aControlCharacterInADoctypeIsRefusedLikeAnyDoctype() {
        InputStream report = new ByteArrayInputStream("<!DOCTYPE a [\1]><testsuite/>".getBytes(ISO_8859_1));
        assertThatThrownBy(() -> new JUnitReader("/ci", UnaryOperator.identity()).read("r.xml", report, test -> {}))
                .isInstanceOf(UnreadableReport.class)
                .hasMessage("r.xml, line 1: a report may not have a DOCTYPE");
    }
}
