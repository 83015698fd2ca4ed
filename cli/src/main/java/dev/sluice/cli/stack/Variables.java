package dev.sluice.cli.stack;

import dev.sluice.cli.Failure;
import dev.sluice.embedded.Ports;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The environment of a service that is started by itself. Quarkus has defaults that would hide a missing variable. */
record Variables(Map<String, String> values) {
    static final String CONFIG = "SLUICE_CONFIG";
    static final String DATA = "SLUICE_DATA";
    static final String HOST = "QUARKUS_HTTP_HOST";
    static final String PORT = "QUARKUS_HTTP_PORT";

    private static final int DEFAULT_PORT = 8080;
    private static final int HIGHEST_PORT = 65_535;
    private static final List<Service> BEHIND_THE_FRONT_DOOR =
            List.of(Service.ADMISSION, Service.PROVISIONER, Service.REPORTER);

    void requireThoseOf(Service service) {
        List<String> names = new ArrayList<>(List.of(
                CONFIG,
                DATA,
                "QUARKUS_DATASOURCE_JDBC_URL",
                "QUARKUS_DATASOURCE_USERNAME",
                "QUARKUS_DATASOURCE_PASSWORD",
                "KAFKA_BOOTSTRAP_SERVERS"));
        if (value("KAFKA_SECURITY_PROTOCOL").toUpperCase(Locale.ROOT).startsWith("SASL_")) {
            names.addAll(List.of("KAFKA_SASL_MECHANISM", "KAFKA_SASL_JAAS_CONFIG"));
        }
        if (service != Service.ADMISSION) {
            names.add("SLUICE_SERVICE_TOKEN_FILE");
        }
        boolean callsTheReporter = service == Service.PROVISIONER || service == Service.SCHEDULER;
        if (callsTheReporter) {
            names.add(urlVariable(Service.REPORTER));
        }
        require(service.word(), names);
        if (callsTheReporter) {
            addressOf(Service.REPORTER, List.of("http", "https"));
        }
        listeningAddress();
    }

    Map<Service, InetSocketAddress> servicesBehindTheFrontDoor() {
        require(
                "the front door",
                BEHIND_THE_FRONT_DOOR.stream().map(Variables::urlVariable).toList());
        Map<Service, InetSocketAddress> addresses = new EnumMap<>(Service.class);
        BEHIND_THE_FRONT_DOOR.forEach(service -> addresses.put(service, addressOf(service, List.of("http"))));
        return addresses;
    }

    InetSocketAddress listeningAddress() {
        String port = value(PORT).isEmpty() ? String.valueOf(DEFAULT_PORT) : value(PORT);
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > HIGHEST_PORT) {
            throw Failure.usage(PORT + " must be from 1 to " + HIGHEST_PORT + ", not '" + port + "'");
        }
        return InetSocketAddress.createUnresolved(
                value(HOST).isEmpty() ? Ports.LOOPBACK : value(HOST), Integer.parseInt(port));
    }

    Path path(String name) {
        return Path.of(value(name)).toAbsolutePath();
    }

    /** The value is not quoted in the refusal, since a URL may hold a password. */
    private InetSocketAddress addressOf(Service service, List<String> schemes) {
        Failure refusal = Failure.usage(urlVariable(service) + " must be " + String.join(" or ", schemes)
                + " with only a host and a port, such as http://" + service.word() + ":" + DEFAULT_PORT);
        try {
            URI url = new URI(value(urlVariable(service)));
            if (url.getHost() == null
                    || !schemes.contains(String.valueOf(url.getScheme()))
                    || url.getUserInfo() != null
                    || url.getPort() > HIGHEST_PORT
                    || !url.toString().matches("[a-z]+://[^/?#]+/?")) {
                throw refusal;
            }
            return InetSocketAddress.createUnresolved(url.getHost(), url.getPort() < 0 ? 80 : url.getPort());
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }

    private void require(String who, List<String> names) {
        List<String> missing =
                names.stream().filter(name -> value(name).isBlank()).toList();
        if (!missing.isEmpty()) {
            throw Failure.usage(who + " needs " + String.join(", ", missing) + " in its environment");
        }
    }

    private String value(String name) {
        return values.getOrDefault(name, "");
    }

    private static String urlVariable(Service service) {
        return "SLUICE_" + service.name() + "_URL";
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
