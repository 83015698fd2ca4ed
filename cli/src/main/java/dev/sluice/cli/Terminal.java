package dev.sluice.cli;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.sluice.events.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

public final class Terminal {
    /** With line separators, and the marks that reorder text. */
    private static final Pattern CONTROLS =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]+");

    private Terminal() {}

    /** Whether standard output is a terminal that can move its cursor. The JDK's console would ask standard input too. */
    public static boolean isLive() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/1")).toString().matches("/dev/(pts/|tty).*")
                    && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
        } catch (IOException e) {
            return false;
        }
    }

    /** In ASCII, since JSON would let the controls above U+007F through. */
    public static void printJson(Object value) throws IOException {
        System.out.println(
                Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value));
    }

    /** One line that cannot move the cursor, for names and reasons that come from a pipeline or a cluster. */
    public static String plain(String text) {
        return CONTROLS.matcher(text).replaceAll(" ");
    }

    /** As one word of a command that the user may paste. */
    public static String quoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
