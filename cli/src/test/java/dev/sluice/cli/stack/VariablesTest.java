package dev.sluice.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
    private final Map<String, String> values = new HashMap<>(Map.of(
            "SLUICE_CONFIG", "sluice.yml",
            "SLUICE_DATA", "data",
            "QUARKUS_DATASOURCE_JDBC_URL", "jdbc:postgresql://postgres/a",
            "QUARKUS_DATASOURCE_USERNAME", "a",
            "QUARKUS_DATASOURCE_PASSWORD", "b",
            "KAFKA_BOOTSTRAP_SERVERS", "kafka:9092"));
    private final Variables variables = new Variables(values);

    @Test
    void eachServiceIsToldAllThatItLacksAndNothingElse() {
        variables.requireThoseOf(Service.ADMISSION);
        assertThatThrownBy(() -> variables.requireThoseOf(Service.REPORTER))
                .hasMessage("reporter needs SLUICE_SERVICE_TOKEN_FILE in its environment");
        values.put("QUARKUS_DATASOURCE_PASSWORD", "");
        assertThatThrownBy(() -> variables.requireThoseOf(Service.SCHEDULER))
                .hasMessage(
                        "scheduler needs QUARKUS_DATASOURCE_PASSWORD, SLUICE_SERVICE_TOKEN_FILE, SLUICE_REPORTER_URL"
                                + " in its environment");
        assertThatThrownBy(variables::servicesBehindTheFrontDoor)
                .hasMessageContaining("SLUICE_ADMISSION_URL, SLUICE_PROVISIONER_URL, SLUICE_REPORTER_URL");
    }

    @Test
    void saslNeedsAMechanismAndALogin() {
        values.put("KAFKA_SECURITY_PROTOCOL", "SASL_SSL");
        assertThatThrownBy(() -> variables.requireThoseOf(Service.ADMISSION))
                .hasMessageContaining("KAFKA_SASL_MECHANISM, KAFKA_SASL_JAAS_CONFIG");
    }

    @Test
    void theFrontDoorTakesAHostAndAPortFromEachUrlAndListensOnLoopbackUnlessTold() {
        values.putAll(Map.of(
                "SLUICE_ADMISSION_URL", "http://admission:8081/",
                "SLUICE_PROVISIONER_URL", "http://provisioner",
                "SLUICE_REPORTER_URL", "http://127.0.0.1:9"));
        assertThat(variables.servicesBehindTheFrontDoor())
                .isEqualTo(Map.of(
                        Service.ADMISSION, InetSocketAddress.createUnresolved("admission", 8081),
                        Service.PROVISIONER, InetSocketAddress.createUnresolved("provisioner", 80),
                        Service.REPORTER, InetSocketAddress.createUnresolved("127.0.0.1", 9)));
        assertThat(variables.listeningAddress()).isEqualTo(InetSocketAddress.createUnresolved("127.0.0.1", 8080));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a:8080", "//a", "https://a", "http://a/b", "http://me:hidden@a", "http://a:70000", "http://a b"
            })
    void aUrlThatWouldNotBeFollowedAsWrittenIsRefusedByName(String url) {
        values.putAll(Map.of(
                "SLUICE_ADMISSION_URL", url, "SLUICE_PROVISIONER_URL", "http://b", "SLUICE_REPORTER_URL", "http://c"));
        assertThatThrownBy(variables::servicesBehindTheFrontDoor)
                .hasMessageStartingWith("SLUICE_ADMISSION_URL must be")
                .hasMessageNotContaining("hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "65536", "http", "99999999999"})
    void aBadPortIsRefusedByName(String port) {
        values.put("QUARKUS_HTTP_PORT", port);
        assertThatThrownBy(() -> variables.requireThoseOf(Service.ADMISSION))
                .hasMessageContainingAll("QUARKUS_HTTP_PORT", port);
    }
}
