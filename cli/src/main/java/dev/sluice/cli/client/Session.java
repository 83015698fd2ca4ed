package dev.sluice.cli.client;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.EmbeddedStack;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.cli.stack.StackOptions;
import dev.sluice.embedded.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * An installation that stays up until the session is closed.
 *
 * @param temporary whether it stops then, so that a command must see its work through
 */
public record Session(Api api, boolean temporary, Closeable end) implements Closeable {

    /** Visits the stack that runs on the data folder, or else starts one. */
    static Session embedded(StackOptions options) throws IOException, InterruptedException {
        StackFolder folder = options.folder();
        while (true) {
            Closeable visit = folder.visit();
            Optional<Closeable> ownership = folder.tryOwn();
            if (ownership.isPresent()) {
                visit.close();
                return owning(folder, ownership.get(), options.checkedConfig());
            }
            Optional<StackFolder.Address> address = folder.address();
            if (address.isPresent()) {
                requireSameConfig(options, address.get());
                return new Session(api(address.get().url(), folder), false, visit);
            }
            // Another command's stack is starting or stopping.
            visit.close();
            Thread.sleep(100);
        }
    }

    private static Session owning(StackFolder folder, Closeable ownership, Path config)
            throws IOException, InterruptedException {
        System.err.println("Starting Sluice for this command. With `sluice up` running, there is no such wait.");
        EmbeddedStack stack = new EmbeddedStack(folder, config, Ports.free(EmbeddedStack.PORTS));
        try {
            return new Session(api(stack.start(Ports.LOOPBACK), folder), true, () -> {
                try (Closeable alone = folder.shutOutVisitors();
                        ownership;
                        stack) {
                    // Closed in reverse order: visitors stay out until the folder is free.
                }
            });
        } catch (IOException | InterruptedException | RuntimeException e) {
            stack.close();
            throw e;
        }
    }

    private static void requireSameConfig(StackOptions options, StackFolder.Address running) {
        options.givenConfig()
                .filter(given -> !given.equals(Path.of(running.config())))
                .ifPresent(given -> {
                    throw Failure.usage(
                            "Sluice is running at %s with the settings in %s, not %s. Stop it, or choose another --data"
                                    .formatted(running.url(), running.config(), given));
                });
    }

    private static Api api(URI url, StackFolder folder) throws IOException {
        return new Api(url, Files.readString(folder.localTokenFile()).strip());
    }

    @Override
    public void close() throws IOException {
        end.close();
    }
}
