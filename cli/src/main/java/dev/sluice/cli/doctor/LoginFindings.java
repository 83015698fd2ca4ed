package dev.sluice.cli.doctor;

import dev.sluice.cli.Terminal;
import dev.sluice.cluster.ClusterFailure;
import dev.sluice.cluster.OfferedKey;
import dev.sluice.settings.SshSettings;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says how to mend a login that does not work. */
final class LoginFindings {
    private LoginFindings() {}

    static Finding of(ClusterFailure failure, Optional<SshSettings> ssh) {
        String text = failure.getMessage();
        return switch (failure.kind()) {
            case HOST_KEY ->
                failure.offeredKey()
                        .map(key -> hostKey(text, key))
                        .orElse(Finding.failed(
                                "host key",
                                text,
                                "Mend that file or remove it. Without it, doctor shows the key to add."));
            case LOGIN_REFUSED -> ssh.map(login -> refused(text, login)).orElse(Finding.failed("login", text));
            case HELPER_FAILED ->
                Finding.failed(
                        "login",
                        text,
                        "The login must start bash, with start-up files that do not read standard input, and a writable /tmp.",
                        "A forced command must be: bash --noprofile --norc -s");
            case UNREACHABLE, NO_REPLY ->
                Finding.unknown(
                        "login",
                        text,
                        "Check the host and port, and any firewall or jump host on the way. Then try again.");
        };
    }

    private static Finding hostKey(@Nullable String text, OfferedKey key) {
        String file = Terminal.quoted(key.knownHosts().toString());
        List<String> remedy = new ArrayList<>(List.of(
                "It shows the " + key.type() + " key " + key.fingerprint(),
                key.changed()
                        ? "Someone may be posing as the host. Only if its admins confirm this fingerprint, run:"
                        : "If that is the fingerprint that its admins give, run:"));
        if (key.changed()) {
            remedy.add("  ssh-keygen -R " + Terminal.quoted(key.host()) + " -f " + file);
        }
        // The file's last line may have no end.
        remedy.add("  printf '\\n%s\\n' " + Terminal.quoted(key.knownHostsLine()) + " >> " + file);
        return new Finding(Finding.Status.FAILED, "host key", String.valueOf(text), remedy);
    }

    private static Finding refused(@Nullable String text, SshSettings ssh) {
        if (ssh.jump().isPresent() && String.valueOf(text).contains(".jump.")) {
            return refused(text, ssh.jump().get());
        }
        String key = Terminal.quoted(ssh.key().path().toString());
        String authorize =
                "  ssh-copy-id -i " + key + " -p " + ssh.port() + " " + Terminal.quoted(ssh.user() + "@" + ssh.host());
        return Files.exists(ssh.key().path())
                ? Finding.failed(
                        "login",
                        text,
                        "Check the user and the key. The public key must be in that user's authorized_keys:",
                        authorize)
                : Finding.failed(
                        "login",
                        text,
                        "Make a key, and let it in:",
                        "  ssh-keygen -t ed25519 -N '' -f " + key,
                        authorize);
    }
}
