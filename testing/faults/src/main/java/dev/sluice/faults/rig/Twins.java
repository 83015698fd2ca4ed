package dev.sluice.faults.rig;

import dev.sluice.embedded.Ports;
import dev.sluice.embedded.Program;
import dev.sluice.embedded.Supervisor;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A second instance of each service: the first one's command and environment, with another name, port and folder. */
final class Twins implements AutoCloseable {
    private final Path folder;
    private final int port;
    private final Supervisor supervisor;

    Twins(RunningSluice first, Path folder, int port) throws IOException {
        this.folder = folder;
        this.port = port;
        supervisor =
                new Supervisor(Checkout.resolve("deploy/distribution/target/sluice/libexec"), folder, notice -> {});
        for (String service : RunningSluice.SERVICES) {
            ProcessHandle model = first.process(service);
            Map<String, String> environment = new HashMap<>();
            for (String entry : LabProcess.words(model, "environ")) {
                environment.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
            }
            environment.putAll(Map.of(
                    "SLUICE_INSTANCE", "twin",
                    "SLUICE_DATA",
                            Files.createDirectories(folder.resolve(service)).toString(),
                    "SLUICE_REPORTER_URL", url(port, "reporter").toString(),
                    "QUARKUS_HTTP_PORT", String.valueOf(url(port, service).getPort())));
            supervisor.start(new Program(service, LabProcess.words(model, "cmdline"), environment, "TERM", List.of()));
        }
    }

    static URI url(int port, String service) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + (port + RunningSluice.SERVICES.indexOf(service)));
    }

    Instance instance(String service) {
        return new Instance(folder.resolve("run/" + service + ".pid"), url(port, service));
    }

    @Override
    public void close() {
        supervisor.close();
    }
}
