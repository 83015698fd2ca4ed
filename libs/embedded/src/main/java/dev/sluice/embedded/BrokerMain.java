package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** The broker's own JVM. Arguments: its properties file, and a file to make once it is ready. */
public final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] args) throws Exception {
        Properties properties = Utils.loadProps(args[0]);
        Path data = Path.of(properties.getProperty("log.dirs"));
        if (!Files.exists(data)) {
            format(data);
        }
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
        try {
            server.startup();
            Files.writeString(Path.of(args[1]), "");
        } catch (RuntimeException | IOException e) {
            System.getLogger("broker").log(System.Logger.Level.ERROR, "Kafka did not start", e);
            // Kafka's threads would keep this JVM alive, and its supervisor waiting.
            Runtime.getRuntime().halt(1);
        }
        server.awaitShutdown();
    }

    /** Under another name first, so that a kill leaves no half-made folder. */
    private static void format(Path data) throws Exception {
        Path draft = data.resolveSibling("draft");
        Utils.delete(draft.toFile());
        new Formatter()
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(draft.toString())
                .addDirectory(draft.toString())
                .run();
        Files.move(draft, data);
    }
}
