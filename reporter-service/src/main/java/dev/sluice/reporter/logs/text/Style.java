package dev.sluice.reporter.logs.text;

import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How text is drawn. A colour is #rrggbb, and absent where it is the terminal's own. */
public record Style(@Nullable String colour, @Nullable String background, boolean bold) {
    static final Style PLAIN = new Style(null, null, false);

    private static final int[] SIXTEEN = {
        0x000000, 0xcd3131, 0x0d9c49, 0xb58900, 0x2472c8, 0xbc3fbc, 0x11a8cd, 0xe5e5e5,
        0x666666, 0xf14c4c, 0x23d16b, 0xf5d543, 0x3b8eea, 0xd670d6, 0x29b8db, 0xffffff
    };

    /** Applies the parameters of one "select graphic rendition" escape. */
    Style with(String parameters) {
        Style style = this;
        Iterator<String> rest = List.of(parameters.split(";", -1)).iterator();
        while (rest.hasNext()) {
            String[] parts = rest.next().split(":", -1);
            int code = number(parts[0]);
            if (code == 38 || code == 48 || code == 58) {
                style = style.painted(code, extended(parts.length == 1 ? rest : subparameters(parts)));
            } else {
                style = style.with(code);
            }
        }
        return style;
    }

    private Style with(int code) {
        return switch (code) {
            case 0 -> PLAIN;
            case 1, 22 -> new Style(colour, background, code == 1);
            case 39, 49 -> painted(code - 1, null);
            case 30, 31, 32, 33, 34, 35, 36, 37 -> painted(38, indexed(code - 30));
            case 40, 41, 42, 43, 44, 45, 46, 47 -> painted(48, indexed(code - 40));
            case 90, 91, 92, 93, 94, 95, 96, 97 -> painted(38, indexed(code - 82));
            case 100, 101, 102, 103, 104, 105, 106, 107 -> painted(48, indexed(code - 92));
            default -> this;
        };
    }

    private Style painted(int layer, @Nullable String paint) {
        return new Style(layer == 38 ? paint : colour, layer == 48 ? paint : background, bold);
    }

    /** With colons, a colour space may stand before red, green and blue. */
    private static Iterator<String> subparameters(String[] parts) {
        return (parts.length == 6
                        ? List.of(parts[1], parts[3], parts[4], parts[5])
                        : List.of(parts).subList(1, parts.length))
                .iterator();
    }

    private static @Nullable String extended(Iterator<String> rest) {
        return switch (octet(rest)) {
            case 5 -> indexed(octet(rest));
            case 2 -> hex(octet(rest) << 16 | octet(rest) << 8 | octet(rest));
            default -> null;
        };
    }

    private static String indexed(int index) {
        if (index < 16) {
            return hex(SIXTEEN[index]);
        }
        int cube = index - 16;
        return hex(
                index < 232
                        ? level(cube / 36) << 16 | level(cube / 6 % 6) << 8 | level(cube % 6)
                        : (8 + 10 * (index - 232)) * 0x010101);
    }

    private static int level(int step) {
        return step == 0 ? 0 : 55 + 40 * step;
    }

    private static String hex(int rgb) {
        return "#" + HexFormat.of().toHexDigits(rgb, 6);
    }

    private static int octet(Iterator<String> rest) {
        return rest.hasNext() ? Math.min(number(rest.next()), 255) : 0;
    }

    private static int number(String digits) {
        return digits.chars().reduce(0, (value, digit) -> Math.min(value * 10 + digit - '0', 999));
    }
}
