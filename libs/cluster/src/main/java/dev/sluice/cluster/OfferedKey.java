package dev.sluice.cluster;

import java.nio.file.Path;

/**
 * A key that a host showed, and that is not the pinned one.
 *
 * @param host as known_hosts spells it
 * @param changed whether another key is pinned for the host
 */
public record OfferedKey(
        String host, String type, String base64, String fingerprint, Path knownHosts, boolean changed) {
    public String knownHostsLine() {
        return host + " " + type + " " + base64;
    }
}
