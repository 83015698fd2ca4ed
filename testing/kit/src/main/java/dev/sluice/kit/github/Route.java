package dev.sluice.kit.github;

import java.util.function.Function;
import java.util.regex.Pattern;

/** @param name the method and the path, as GitHub documents them */
record Route(String name, Pattern pattern, boolean rest, Function<Request, Reply> handler) {
    static Route rest(String name, Function<Request, Reply> handler) {
        return new Route(name, compile(name.replace(" ", " " + Server.API)), true, handler);
    }

    /** Not of the REST API: a form of the web site. */
    static Route web(String name, Function<Request, Reply> handler) {
        return git(name, handler);
    }

    static Route git(String name, Function<Request, Reply> handler) {
        return new Route(name, compile(name), false, handler);
    }

    /** Refs and paths may hold slashes, but not end in one. */
    private static Pattern compile(String template) {
        return Pattern.compile(template.replace(".", "\\.")
                .replaceAll("_(?=\\w*})", "")
                .replaceAll("\\{(ref|path)}", "(?<$1>.*[^/])")
                .replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)"));
    }
}
