package dev.sluice.cli.stack;

import dev.sluice.embedded.Jit;
import dev.sluice.embedded.Program;
import dev.sluice.events.Word;
import java.util.ArrayList;
import java.util.List;

/** In the order of their ports, which follow the front door's. */
enum Service implements Word {
    ADMISSION(1, "512m", Jit.QUICK),
    PROVISIONER(2, "512m", Jit.QUICK_WITH_CIPHERS),
    SCHEDULER(3, "384m", Jit.QUICK_WITH_CIPHERS),
    REPORTER(4, "384m", Jit.QUICK);

    private final int portOffset;
    private final String maxHeap;
    private final Jit compiler;

    Service(int portOffset, String maxHeap, Jit compiler) {
        this.portOffset = portOffset;
        this.maxHeap = maxHeap;
        this.compiler = compiler;
    }

    int port(int frontDoorPort) {
        return frontDoorPort + portOffset;
    }

    List<String> command() {
        List<String> arguments = new ArrayList<>(Jit.SOON);
        arguments.addAll(new ServiceClasses(word()).javaArguments("io.quarkus.runner.GeneratedMain"));
        return Program.java(maxHeap, compiler, arguments);
    }
}
