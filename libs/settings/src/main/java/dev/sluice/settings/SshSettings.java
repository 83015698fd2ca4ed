package dev.sluice.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * @param jump the host through which this one is reached
 * @param forcedCommand whether sshd chooses the command for this key
 */
public record SshSettings(
        String host,
        int port,
        String user,
        SecretFile key,
        SecretFile knownHosts,
        Optional<SecretFile> passphrase,
        Optional<SshSettings> jump,
        boolean forcedCommand) {

    public SshSettings(String host, int port, String user, SecretFile key, SecretFile knownHosts) {
        this(host, port, user, key, knownHosts, Optional.empty(), Optional.empty(), false);
    }

    List<SecretFile> files() {
        List<SecretFile> files = new ArrayList<>(List.of(key, knownHosts));
        passphrase.ifPresent(files::add);
        jump.ifPresent(host -> files.addAll(host.files()));
        return files;
    }
}
