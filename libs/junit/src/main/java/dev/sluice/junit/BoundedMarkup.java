package dev.sluice.junit;

import java.io.IOException;
import java.io.Reader;

/**
 * The parser hands text over in pieces, but holds a tag or a comment whole. This drops the end of a long attribute,
 * such as a message with a large diff in it, and refuses any other large piece.
 */
final class BoundedMarkup extends Reader {
    private static final int MAX_PIECE = 1_000_000;

    private enum In {
        TEXT,
        OPENING,
        BANG,
        TAG,
        VALUE,
        DROPPED_VALUE,
        CDATA,
        COMMENT,
        INSTRUCTION
    }

    private final Reader source;
    private In state = In.TEXT;
    private char quote;
    private char last;
    private char beforeLast;
    private boolean inReference;
    private int valueLength;
    private int pieceLength;

    BoundedMarkup(Reader source) {
        this.source = source;
    }

    void nextEvent() {
        pieceLength = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int end = offset;
        while (end == offset && length > 0) {
            int count = source.read(buffer, offset, length);
            if (count < 0) {
                return -1;
            }
            for (int at = offset; at < offset + count; at++) {
                char next = buffer[at];
                state = after(next);
                beforeLast = last;
                last = next;
                if (state != In.DROPPED_VALUE || next == '\n') {
                    buffer[end++] = next;
                }
            }
        }
        pieceLength += end - offset;
        if (pieceLength > MAX_PIECE) {
            throw new Fault("a tag or comment has more than " + MAX_PIECE + " characters");
        }
        return end - offset;
    }

    private In after(char next) {
        return switch (state) {
            case TEXT -> next == '<' ? In.OPENING : state;
            case OPENING -> next == '!' ? In.BANG : next == '?' ? In.INSTRUCTION : In.TAG;
            case BANG -> next == '[' ? In.CDATA : next == '-' ? In.COMMENT : In.TAG;
            case TAG -> inTag(next);
            case VALUE -> inValue(next);
            case DROPPED_VALUE -> next == quote || next == '<' ? In.TAG : state;
            case CDATA -> next == '>' && last == ']' && beforeLast == ']' ? In.TEXT : state;
            case COMMENT -> next == '>' && last == '-' && beforeLast == '-' ? In.TEXT : state;
            case INSTRUCTION -> next == '>' && last == '?' ? In.TEXT : state;
        };
    }

    private In inTag(char next) {
        if (next == '"' || next == '\'') {
            quote = next;
            valueLength = 0;
            return In.VALUE;
        }
        return next == '>' ? In.TEXT : In.TAG;
    }

    private In inValue(char next) {
        if (next == quote) {
            return In.TAG;
        }
        if (!inReference && ++valueLength > Text.WINDOW && !Character.isLowSurrogate(next)) {
            return In.DROPPED_VALUE;
        }
        inReference = next == '&' || (inReference && next != ';');
        return In.VALUE;
    }

    @Override
    public void close() {}
}
