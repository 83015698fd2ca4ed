package dev.sluice.cli.stack;

import dev.sluice.events.Word;

/** In the order of their ports, which follow the front door's. */
enum Service implements Word {
    ADMISSION(1, "512m"),
    PROVISIONER(2, "512m"),
    SCHEDULER(3, "384m"),
    REPORTER(4, "384m");

    private final int portOffset;
    private final String maxHeap;

    Service(int portOffset, String maxHeap) {
        this.portOffset = portOffset;
        this.maxHeap = maxHeap;
    }

    int port(int frontDoorPort) {
        return frontDoorPort + portOffset;
    }

    String maxHeap() {
        return maxHeap;
    }
}
