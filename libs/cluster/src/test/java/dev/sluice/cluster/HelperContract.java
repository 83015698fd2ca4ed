package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.SshSettings;
import dev.sluice.slurm.SlurmOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds over either transport. */
abstract class HelperContract {
    static final Duration TIMEOUT = Duration.ofSeconds(60);
    static final HelperScript SCRIPT = HelperScript.of(HelperContract.class, "verbs.sh");

    final BlockingQueue<String> notices = new LinkedBlockingQueue<>();
    Path root;
    Cluster cluster;
    Helper helper;

    abstract Optional<SshSettings> ssh();

    abstract Path home();

    static Cluster cluster(Optional<SshSettings> ssh, String root) {
        return new Cluster(
                new ClusterSettings("test", ClusterSettings.Type.HOST, List.of(), ssh, root, SlurmOptions.NONE, 1));
    }

    @BeforeEach
    void open() {
        root = home().resolve("it's a $root " + UUID.randomUUID());
        cluster = cluster(ssh(), root.toString());
        helper = cluster.helper(SCRIPT, notices::add);
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    Reply call(String verb, String... arguments) {
        return helper.call(verb, List.of(arguments), TIMEOUT);
    }

    @Test
    void argumentsStayText() {
        String everyCharacter =
                IntStream.range(1, 300).mapToObj(Character::toString).collect(Collectors.joining());
        List<String> arguments =
                List.of("", " a b ", "$(touch x) `id` \\ *", "\n\n", "-n", everyCharacter, "é😀".repeat(50_000), "");
        assertThat(helper.call("echo", arguments, TIMEOUT).stdout()).isEqualTo(String.join("\0", arguments) + "\0");
        assertThat(call("say", everyCharacter, "", "0").stdout()).isEqualTo(everyCharacter);
        assertThatThrownBy(() -> call("echo", "a\0b")).hasMessageContaining("NUL");
    }

    @Test
    void aReplyHasStatusAndBothStreams() {
        Reply reply = call("say", "\nsluice-frame reply 0 0 0\n", "é", "7");
        assertThat(reply.status()).isEqualTo(7);
        assertThat(reply.stdout()).isEqualTo("\nsluice-frame reply 0 0 0\n");
        assertThat(reply.stderr()).isEqualTo("é");
    }

    @Test
    void onlyVerbsCanBeCalled() {
        assertThat(call("ls").stderr()).isEqualTo("the helper has no verb ls");
    }

    @Test
    void outputIsBounded() {
        Reply reply = call("flood");
        assertThat(reply.bytes()).hasSize(Reply.MAX_STDOUT);
        assertThat(reply.stderr()).hasSize(Reply.MAX_STDERR - 1).endsWith("xend");
        assertThat(call("say", "next", "", "0").stdout()).isEqualTo("next");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8_192, 8_193, 9_000_001})
    void aPayloadArrivesWholeOrIsSkipped(int size) throws Exception {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        assertThat(helper.call("ignore", List.of(), Payload.of(new ByteArrayInputStream(bytes)), TIMEOUT)
                        .status())
                .isEqualTo(3);
        assertThat(helper.call("digest", List.of(), Payload.of(new ByteArrayInputStream(bytes)), TIMEOUT)
                        .stdout())
                .startsWith(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes)));
    }

    @Test
    void aBrokenPayloadFailsItsCallOnly() {
        Payload broken = out -> {
            out.write("half".getBytes(UTF_8));
            throw new IOException("disk gone");
        };
        assertThatThrownBy(() -> helper.call("digest", List.of(), broken, TIMEOUT))
                .hasMessage("no reply to digest: disk gone");
        assertThat(call("pid").succeeded()).isTrue();
    }

    @Test
    void aLateReplyIsNotTakenForTheNext() {
        assertThatThrownBy(() -> helper.call("pause", List.of("2"), Duration.ofMillis(100)))
                .isInstanceOfSatisfying(
                        ClusterFailure.class, e -> assertThat(e.kind()).isEqualTo(ClusterFailure.Kind.NO_REPLY));
        assertThat(call("say", "next", "", "0").stdout()).isEqualTo("next");
    }

    @Test
    void aDamagedScriptIsInstalledAgainOnTheNextCall() throws IOException {
        String first = call("pid").stdout();
        assertThat(call("pid").stdout()).isEqualTo(first);
        assertThatThrownBy(() -> call("quit")).isInstanceOf(ClusterFailure.class);
        try (Stream<Path> scripts = Files.list(root.resolve("helpers"))) {
            Files.writeString(scripts.findFirst().orElseThrow(), "exit");
        }
        assertThat(call("pid").stdout()).isNotEqualTo(first);
    }

    @Test
    void noticesReachTheListener() throws InterruptedException {
        call("remind", "two\nlines");
        assertThat(notices.poll(60, TimeUnit.SECONDS)).isEqualTo("two\nlines");
    }

    @Test
    void theHelperExitsWhenItHearsNothing() throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        Helper impatient = cluster.helper(SCRIPT, new Helper.Listener() {
            @Override
            public void noticed(String notice) {}

            @Override
            public void ended() {
                ended.countDown();
            }
        });
        impatient.call("hurry", List.of("1"), TIMEOUT);
        assertThat(ended.await(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aRootThatCannotBeMadeIsNamed() {
        try (Cluster broken = cluster(ssh(), "/dev/null/sluice")) {
            assertThatThrownBy(broken.helper(SCRIPT)::start)
                    .hasMessageContaining("/dev/null")
                    .isInstanceOfSatisfying(
                            ClusterFailure.class,
                            e -> assertThat(e.kind()).isEqualTo(ClusterFailure.Kind.HELPER_FAILED));
        }
    }
}
