package dev.sluice.events;

import java.util.List;
import java.util.regex.Pattern;

/** Where a job's steps run. Each value is one argument of the runtime, and has a shape that cannot pass for another. */
public record Container(String image, List<String> mounts, List<String> options) {
    private static final Pattern IMAGE = Pattern.compile("[\\w./][\\w./:@#+-]{0,999}");
    private static final Pattern MOUNT =
            Pattern.compile("/[^:,\\p{Cntrl}]{0,999}(:/[^:,\\p{Cntrl}]{0,999}(:(ro|rw))?)?");
    private static final Pattern OPTION = Pattern.compile("--[a-z][a-z0-9-]{0,63}(=\\P{Cntrl}{1,1000})?");

    public Container {
        checkedImage(image);
        mounts.forEach(Container::checkedMount);
        options.forEach(Container::checkedOption);
    }

    public static String checkedImage(String text) {
        return checked(text, IMAGE, "an image is a reference such as ubuntu:24.04, or a path, with no spaces");
    }

    public static String checkedMount(String text) {
        return checked(text, MOUNT, "a mount is /PATH, /PATH:/INSIDE or /PATH:/INSIDE:ro");
    }

    public static String checkedOption(String text) {
        return checked(text, OPTION, "an option is one word, --NAME or --NAME=VALUE");
    }

    private static String checked(String text, Pattern shape, String rule) {
        if (!shape.matcher(text).matches()) {
            throw new IllegalArgumentException(rule);
        }
        return text;
    }
}
