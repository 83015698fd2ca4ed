package dev.sluice.reporter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/**
 * An answer to a comment or a click. It may quote what someone wrote, so all of it is a block of code.
 *
 * @param marker how the body starts, hidden from readers
 */
public record Reply(String marker, String body) {
    public static Reply of(String id, String text) {
        String marker = "<!-- sluice reply=" + URLEncoder.encode(id, UTF_8) + " -->";
        return new Reply(
                marker,
                new Markdown("The rest is left out.")
                        .paragraph(marker)
                        .block(text)
                        .toString());
    }
}
