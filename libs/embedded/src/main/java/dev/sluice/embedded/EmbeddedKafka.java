package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** One Kafka node in KRaft mode, on loopback. Both of its listeners ask for a generated password. */
public final class EmbeddedKafka {
    public static final String NAME = "kafka";

    private final Supervised process;
    private final Path readyFile;
    private final Map<String, String> clientSettings;

    private EmbeddedKafka(Supervised process, Path readyFile, Map<String, String> clientSettings) {
        this.process = process;
        this.readyFile = readyFile;
        this.clientSettings = clientSettings;
    }

    /** Returns at once; see {@link #awaitReady}. */
    public static EmbeddedKafka start(Supervisor supervisor, Path folder, Secrets secrets) throws IOException {
        Folders.createPrivate(folder);
        int port = Ports.free(2);
        String clients = Ports.LOOPBACK + ":" + port;
        String controller = Ports.LOOPBACK + ":" + (port + 1);
        String password = secrets.value(NAME);
        String login =
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"sluice\" password=\"%s\""
                        .formatted(password);
        String accounts = login + " user_sluice=\"%s\";".formatted(password);

        Properties settings = new Properties();
        try (InputStream fixed = requireNonNull(EmbeddedKafka.class.getResourceAsStream("kafka.properties"))) {
            settings.load(fixed);
        }
        settings.setProperty("log.dirs", folder.resolve("data").toString());
        settings.setProperty("listeners", "CLIENTS://" + clients + ",CONTROLLER://" + controller);
        settings.setProperty("controller.quorum.voters", "1@" + controller);
        settings.setProperty("listener.name.clients.plain.sasl.jaas.config", accounts);
        settings.setProperty("listener.name.controller.plain.sasl.jaas.config", accounts);
        Path settingsFile = write(folder.resolve("server.properties"), settings);
        Map<String, String> client = Map.of(
                "bootstrap.servers",
                clients,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login + ";");
        write(folder.resolve("client.properties"), client);
        Path readyFile = folder.resolve("ready");
        Files.deleteIfExists(readyFile);
        List<String> arguments = new ArrayList<>(Program.archive(supervisor.libexec(), NAME));
        arguments.addAll(List.of(
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss,SSS",
                "-cp",
                supervisor.libexec().resolve("kafka/*").toString(),
                "dev.sluice.embedded.BrokerMain",
                settingsFile.toString(),
                readyFile.toString()));
        return new EmbeddedKafka(
                supervisor.start(new Program(
                        NAME, Program.java("384m", Jit.QUICK, arguments), Map.of(), "TERM", List.of(readyFile))),
                readyFile,
                client);
    }

    private static Path write(Path file, Map<?, ?> settings) throws IOException {
        Properties properties = new Properties();
        properties.putAll(settings);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties.store(text, "Written at each start");
        return Secrets.write(file, text.toString(StandardCharsets.ISO_8859_1));
    }

    public void awaitReady() throws IOException, InterruptedException {
        process.awaitReady(() -> Files.exists(readyFile));
    }

    /** What a Kafka client needs to connect, the password included. */
    public Map<String, String> clientSettings() {
        return clientSettings;
    }
}
