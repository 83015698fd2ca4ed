package dev.sluice.cli.stack;

import dev.sluice.embedded.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the package has a service's code. */
public record ServiceClasses(String service) {
    public List<String> javaArguments(String... mainClassAndArguments) {
        Path libexec = Path.of(System.getProperty("sluice.home"), "libexec");
        List<String> arguments = new ArrayList<>(Program.archive(libexec, "libraries"));
        arguments.addAll(List.of(
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                libexec.resolve("libraries/*") + ":" + libexec.resolve(service).resolve("service.jar")));
        arguments.addAll(List.of(mainClassAndArguments));
        return arguments;
    }
}
