package dev.sluice.junit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parser would refuse a report for one bad byte that a test printed. Here it becomes a replacement character. */
final class Encodings {
    private static final int HEAD_BYTES = 200;
    private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";
    private static final Pattern DECLARED = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    private Encodings() {}

    static Reader decode(InputStream in) throws IOException {
        byte[] head = in.readNBytes(HEAD_BYTES);
        if (head.length == 0) {
            throw new Fault("the file is empty");
        }
        String start = new String(head, ISO_8859_1);
        int mark = start.startsWith(UTF_8_MARK) ? UTF_8_MARK.length() : 0;
        PushbackInputStream whole = new PushbackInputStream(in, HEAD_BYTES);
        whole.unread(head, mark, head.length - mark);
        return new InputStreamReader(whole, of(start));
    }

    private static Charset of(String start) {
        if (start.startsWith("\u00fe\u00ff") || start.startsWith("\u00ff\u00fe")) {
            return UTF_16;
        }
        if (start.startsWith("<\0") || start.startsWith("\0<")) {
            return start.startsWith("<") ? UTF_16LE : UTF_16BE;
        }
        Matcher declared = DECLARED.matcher(start);
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        if (!declared.lookingAt() || declared.group(1).equalsIgnoreCase("UTF-16")) {
            return UTF_8;
        }
        if (!Charset.isSupported(declared.group(1))) {
            throw new Fault("the encoding " + declared.group(1) + " is unknown");
        }
        return Charset.forName(declared.group(1));
    }
}
