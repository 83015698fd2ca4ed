package dev.sluice.cluster;

import static dev.sluice.cluster.ClusterFailure.Kind.HELPER_FAILED;
import static dev.sluice.cluster.ClusterFailure.Kind.HOST_KEY;
import static dev.sluice.cluster.ClusterFailure.Kind.LOGIN_REFUSED;
import static dev.sluice.cluster.ClusterFailure.Kind.UNREACHABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.jcraft.jsch.Session;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Checkout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class LoginTest extends Site {
    @Test
    void aJumpHostThatOnlyForwardsCarriesLargePayloadsAndReplies() throws Exception {
        Sshd gate = closing(Sshd.with());
        Sshd login = closing(Sshd.with());
        gate.authorize(
                documented("restrict,port-forwarding").replace("login.internal:22", login.host() + ":" + login.port()));
        Cluster cluster = cluster(login, "jump: " + gate.yaml(), "");
        Helper helper = helper(cluster);
        byte[] bytes = new byte[9_000_000];
        new Random(1).nextBytes(bytes);

        assertThat(helper.call("digest", List.of(), Payload.of(new ByteArrayInputStream(bytes)), HelperContract.TIMEOUT)
                        .stdout())
                .startsWith(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes)));
        assertThat(call(helper, "flood")).hasSize(Reply.MAX_STDOUT);
        assertAnswers(helper(cluster));
        assertThat(List.of(gate.loginsSoFar(), login.loginsSoFar())).containsOnly(1L);

        gate.stop();
        gate.start();
        awaitAnswer(helper);
        assertThat(gate.loginsSoFar()).isEqualTo(2);
    }

    @Test
    void eachFaultOnTheWayThroughAJumpHostNamesItsHost() throws IOException {
        Sshd gate = closing(Sshd.with());
        Sshd login = closing(Sshd.with());
        String jump = "jump: " + gate.yaml();
        login.changeHostKey();
        assertFails(
                helper(cluster(login, jump, "")), HOST_KEY, login.port() + " has changed", "ruby.ssh.known-hosts-file");
        gate.authorize("restrict");
        assertFails(
                helper(cluster(login, jump, "")),
                UNREACHABLE,
                "cannot reach 127.0.0.1:" + login.port(),
                "forwards no connection");
        gate.changeHostKey();
        assertFails(
                helper(cluster(login, jump, "")),
                HOST_KEY,
                gate.port() + " has changed",
                "ruby.ssh.jump.known-hosts-file");
    }

    @Test
    void aTcshLoginThatPrintsWorks() throws IOException {
        Sshd sshd = closing(Sshd.withTcshLogin());
        Files.writeString(sshd.home().resolve(".cshrc"), "echo -n Welcome 42\nsetenv CAME_THROUGH tcsh\n");
        assertThat(call(helper(cluster(sshd, "", "setup: export SITE=1")), "environment"))
                .contains("CAME_THROUGH=tcsh", "SITE=1");
        assertFails(helper(cluster(sshd, "forced-command: true", "")), HELPER_FAILED, "sshd forces no command");
    }

    @Test
    void aBannerAndABashrcThatPrintAnythingChangeNoReply() throws IOException {
        Sshd sshd = closing(Sshd.with("Banner " + Files.writeString(files.resolve("banner"), "Authorised use only\n")));
        Files.writeString(sshd.home().resolve(".bashrc"), """
                export GREETED=yes
                seq 20000; seq 20000 >&2
                printf '\\e[1m\\0\\377 quota: 42, and no line end'
                """);
        Helper helper = helper(cluster(sshd));
        assertAnswers(helper);
        assertThat(call(helper, "environment")).contains("GREETED=yes");
    }

    @Test
    void theDocumentedForcedCommandWorksAndItsAbsenceIsNoticed() throws IOException {
        Sshd sshd = closing(Sshd.with());
        assertFails(
                helper(cluster(sshd, "forced-command: true", "")),
                HELPER_FAILED,
                "sshd forces no command for this key");
        sshd.authorize(documented("restrict,from=").replace("192.0.2.10", sshd.host()));
        assertThat(call(helper(cluster(sshd, "forced-command: true", "")), "environment"))
                .contains("SSH_ORIGINAL_COMMAND=");
    }

    @Test
    void aKeyIsUnlockedByItsPassphraseAndNeverOfferedLocked() throws IOException {
        Sshd sshd = closing(Sshd.with());
        Sshd.run(
                "ssh-keygen",
                "-q",
                "-p",
                "-a",
                "2",
                "-P",
                "",
                "-N",
                "open sesame",
                "-f",
                sshd.key().toString());
        Files.writeString(files.resolve("wrong"), "open barley");
        Files.writeString(files.resolve("right"), "open sesame\r\n");

        assertFails(helper(cluster(sshd)), LOGIN_REFUSED, "ruby.ssh.key-file has a passphrase; set passphrase-file");
        assertFails(
                helper(cluster(sshd, "passphrase-file: wrong", "")),
                LOGIN_REFUSED,
                "ruby.ssh.passphrase-file does not unlock");
        assertThat(sshd.connectionsSoFar()).isZero();
        assertAnswers(helper(cluster(sshd, "passphrase-file: right", "")));
    }

    @Test
    void aHashedEntryPinsTheHostEvenWithAKeyThatTheServerLikesLess() throws IOException {
        Path rsa = files.resolve("rsa");
        Sshd.newKey(rsa, "rsa");
        Sshd sshd = closing(Sshd.with("HostKey " + rsa));
        Files.writeString(
                sshd.knownHosts(), "[127.0.0.1]:" + sshd.port() + " " + Files.readString(Path.of(rsa + ".pub")));
        Sshd.run("ssh-keygen", "-H", "-f", sshd.knownHosts().toString());
        assertThat(sshd.knownHosts()).content().startsWith("|1|");
        assertAnswers(helper(cluster(sshd)));

        Sshd.newKey(rsa, "rsa");
        sshd.changeHostKey();
        assertFails(helper(cluster(sshd)), HOST_KEY, "has changed");
    }

    @ParameterizedTest(name = "MaxSessions {0} takes {1} connections")
    @CsvSource({"10, 1", "2, 2", "1, 4"})
    void fourHelpersUseAsFewConnectionsAsMaxSessionsAllows(int sessions, int connections) throws IOException {
        Sshd sshd = closing(Sshd.with("MaxSessions " + sessions));
        Cluster cluster = cluster(sshd);
        List<Helper> helpers = Stream.generate(() -> helper(cluster)).limit(4).toList();
        helpers.parallelStream().forEach(Site::assertAnswers);
        assertThat(sshd.connectionsSoFar()).isEqualTo(connections);

        helpers.forEach(Helper::stop);
        helpers.forEach(Site::assertAnswers);
    }

    @Test
    void aLoginThatMayOpenNoSessionIsRefusedAsThat() throws IOException {
        assertFails(helper(cluster(closing(Sshd.with("MaxSessions 0")))), LOGIN_REFUSED, "refuses it a session");
    }

    @Test
    void aFullMaxStartupsIsNamedAndWaitedOut() throws IOException {
        Sshd sshd = closing(Sshd.with("MaxStartups 1"));
        Helper helper = helper(cluster(sshd));
        try (Socket someoneElse = new Socket(InetAddress.getLoopbackAddress(), sshd.port())) {
            assertThat(someoneElse.getInputStream().read()).isEqualTo('S');
            assertFails(helper, UNREACHABLE, "MaxStartups");
        }
        awaitAnswer(helper);
    }

    @Test
    void aHostThatComesBackIsReachedAgain() throws IOException {
        Sshd sshd = closing(Sshd.with());
        Helper helper = helper(cluster(sshd));
        assertAnswers(helper);
        sshd.stop();
        Await.until(
                "the loss is noticed",
                () -> String.valueOf(catchThrowable(helper::start)).contains("Connection refused"));
        sshd.start();
        awaitAnswer(helper);
        assertThat(sshd.loginsSoFar()).isEqualTo(2);
    }

    @Test
    void aRefusedLoginAndAChangedKeyAreTriedOnceHoweverOftenAsked() throws IOException {
        Sshd sshd = closing(Sshd.with());
        Sshd.newKey(sshd.key(), "ed25519");
        Cluster refused = cluster(sshd);
        Stream.generate(() -> helper(refused))
                .limit(20)
                .forEach(helper -> assertFails(helper, LOGIN_REFUSED, "refused the login"));
        assertThat(sshd.connectionsSoFar()).isEqualTo(1);
        assertThat(sshd.logged("Failed publickey")).isEqualTo(1);

        sshd.changeHostKey();
        Cluster changed = cluster(sshd);
        Stream.generate(() -> helper(changed))
                .limit(20)
                .forEach(helper -> assertFails(helper, HOST_KEY, "has changed"));
        assertThat(sshd.connectionsSoFar()).isEqualTo(2);
    }

    /** JSch has a moment in which it still counts as connected, but opens no channel. The test holds it there. */
    @Test
    void aConnectionThatEndsWhileAChannelOpensIsAnOutageAndIsReplaced() throws Exception {
        Sshd sshd = closing(Sshd.with());
        Cluster cluster = cluster(sshd);
        assertAnswers(helper(cluster));
        List<?> connections = (List<?>) field(cluster, "transport", "connections");
        Field ending = Session.class.getDeclaredField("disconnectingChannels");
        ending.setAccessible(true);
        ending.set(field(connections.get(0), "session"), true);

        Helper late = helper(cluster);
        assertFails(late, UNREACHABLE, "the connection has ended");
        awaitAnswer(late);
        assertThat(sshd.loginsSoFar()).isEqualTo(2);
    }

    private static Object field(Object start, String... names) throws ReflectiveOperationException {
        Object value = start;
        for (String name : names) {
            Field field = value.getClass().getDeclaredField(name);
            field.setAccessible(true);
            value = field.get(value);
        }
        return value;
    }

    private static void awaitAnswer(Helper helper) {
        Await.until("it answers", () -> String.valueOf(catchThrowable(() -> assertAnswers(helper))), "null"::equals);
    }

    /** The options of a line of authorized_keys in the manual. */
    private static String documented(String start) throws IOException {
        return Files.readAllLines(Checkout.resolve("docs/clusters.md")).stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(0, line.indexOf(" ssh-ed25519")))
                .findFirst()
                .orElseThrow();
    }
}
