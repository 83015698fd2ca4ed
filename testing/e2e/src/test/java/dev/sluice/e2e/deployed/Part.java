package dev.sluice.e2e.deployed;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What each process is given. Both the deployment files and the installation under test are held against this. */
enum Part {
    ADMISSION("tokens github webhook", ""),
    PROVISIONER("tokens github internal clusters", "SLUICE_SERVICE_TOKEN_FILE SLUICE_REPORTER_URL"),
    SCHEDULER("tokens internal clusters jobs", "SLUICE_SERVICE_TOKEN_FILE SLUICE_REPORTER_URL"),
    REPORTER("tokens github internal s3", "SLUICE_SERVICE_TOKEN_FILE"),
    FRONT_DOOR("", "SLUICE_ADMISSION_URL SLUICE_PROVISIONER_URL SLUICE_REPORTER_URL");

    static final List<Part> SERVICES = List.of(ADMISSION, PROVISIONER, SCHEDULER, REPORTER);

    private static final String OF_EVERY_PART = "QUARKUS_HTTP_HOST QUARKUS_HTTP_PORT";
    private static final String OF_EVERY_SERVICE = """
            SLUICE_CONFIG SLUICE_DATA SLUICE_INSTANCE
            QUARKUS_DATASOURCE_JDBC_URL QUARKUS_DATASOURCE_USERNAME QUARKUS_DATASOURCE_PASSWORD
            KAFKA_BOOTSTRAP_SERVERS KAFKA_SECURITY_PROTOCOL KAFKA_SASL_MECHANISM KAFKA_SASL_JAAS_CONFIG
            """;

    private final String secretFolders;
    private final String ownVariables;

    Part(String secretFolders, String ownVariables) {
        this.secretFolders = secretFolders;
        this.ownVariables = ownVariables;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    List<String> variables() {
        return words(OF_EVERY_PART, this == FRONT_DOOR ? "" : OF_EVERY_SERVICE, ownVariables);
    }

    /** What it sees of the folder config. */
    List<String> files() {
        return words(this == FRONT_DOOR ? "" : "sluice.yml", secretFolders);
    }

    private static List<String> words(String... texts) {
        return Stream.of(String.join(" ", texts).split("\\s+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
