package dev.sluice.cli.logs;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Writes whole lines behind a label, so that the logs of cells that run at once stay apart. */
final class LabelledLines {
    static final int LONGEST_LINE = 64 * 1024;

    private final byte[] label;
    private final PrintStream out;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    /** With an empty label, the bytes pass unchanged. */
    LabelledLines(String label, PrintStream out) {
        this.label = label.getBytes(StandardCharsets.UTF_8);
        this.out = out;
    }

    void write(byte[] bytes) {
        if (label.length == 0) {
            out.writeBytes(bytes);
            return;
        }
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n' || line.size() + i - start == LONGEST_LINE) {
                line.write(bytes, start, i - start);
                moveLineTo(lines);
                start = bytes[i] == '\n' ? i + 1 : i;
            }
        }
        line.write(bytes, start, bytes.length - start);
        out.writeBytes(lines.toByteArray());
    }

    /** Writes a last line that has no line break. */
    void finish() {
        if (line.size() > 0) {
            write(new byte[] {'\n'});
        }
    }

    private void moveLineTo(ByteArrayOutputStream lines) {
        lines.writeBytes(label);
        lines.writeBytes(line.toByteArray());
        lines.write('\n');
        line.reset();
    }
}
