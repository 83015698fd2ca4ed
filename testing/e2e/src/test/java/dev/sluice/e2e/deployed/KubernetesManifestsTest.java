package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.CondaTool;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesManifestsTest {
    private static final Path MANIFESTS = Checkout.resolve("deploy/kubernetes");

    /** Fabric8's classes are generated from Kubernetes' own schema. They would keep an unknown field; this refuses it. */
    private static final ObjectMapper SCHEMA = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasAnySetter(Annotated member) {
                    return false;
                }
            })
            .build();

    private static final Map<String, String> PACKAGES =
            Map.of("v1", "", "apps/v1", "apps.", "networking.k8s.io/v1", "networking.v1.");

    @TempDir
    Path folder;

    private List<JsonNode> resources;

    @BeforeEach
    void render() throws IOException {
        Assumptions.assumeTrue(CondaTool.KUBECTL.isExpected(), "kubectl is not installed");
        resources = documents(kustomize(MANIFESTS).clean());
    }

    @Test
    void everyResourceFitsItsSchema() throws Exception {
        assertThat(resources).hasSize(15);
        validate(resources);
    }

    @Test
    void theChecksRefuseAnUnknownFieldAWrongTypeAndAMissingFile() throws IOException {
        String rendered = kustomize(MANIFESTS).clean();
        assertThatThrownBy(() -> validate(documents(rendered.replace("runAsNonRoot", "runAsNoRoot"))))
                .hasMessageContaining("runAsNoRoot");
        assertThatThrownBy(() -> validate(documents(rendered.replace("replicas: 2", "replicas: \"2\""))))
                .hasMessageContaining("replicas");
        Files.copy(MANIFESTS.resolve("kustomization.yaml"), folder.resolve("kustomization.yaml"));
        assertThat(kustomize(folder).refusal()).contains("admission.yaml");
    }

    @Test
    void eachPartRunsTwiceRestrictedWithItsOwnVariablesAndSecrets() throws IOException {
        Map<String, String> passwords = ConfigFolder.makeIn(folder).passwords();
        for (Part part : Part.values()) {
            JsonNode workload = resource(part == Part.FRONT_DOOR ? "Deployment" : "StatefulSet", part.word());
            JsonNode pod = workload.at("/spec/template/spec");
            JsonNode container = pod.at("/containers/0");
            assertThat(workload.at("/spec/replicas").asInt()).isEqualTo(2);
            assertThat(container.path("args")).map(JsonNode::asText).containsExactly("serve", part.word());
            assertThat(variables(container)).containsExactlyInAnyOrderElementsOf(part.variables());
            assertThat(container.path("volumeMounts").findValuesAsText("mountPath"))
                    .filteredOn(path -> path.startsWith("/etc/sluice/"))
                    .map(path -> path.substring("/etc/sluice/".length()))
                    .containsExactlyInAnyOrderElementsOf(part.files());
            assertThat(container.path("volumeMounts").findValuesAsText("name"))
                    .containsExactlyInAnyOrderElementsOf(pod.path("volumes")
                            .valueStream()
                            .map(volume -> volume.path("name").asText())
                            .toList());
            assertThat(container.findValues("secretKeyRef"))
                    .map(reference -> reference.path("key").asText())
                    .isSubsetOf(passwords.keySet())
                    .isSubsetOf("BROKER_PASSWORD", part.name() + "_PASSWORD");
            assertThat(pod.findValues("optional")).isEmpty();
            assertThat(List.of(
                            pod.at("/securityContext/runAsNonRoot"),
                            container.at("/securityContext/readOnlyRootFilesystem")))
                    .allMatch(JsonNode::asBoolean);
            assertThat(container.fieldNames()).toIterable().contains("livenessProbe", "readinessProbe", "resources");
        }
        for (Part service : Part.SERVICES) {
            assertThat(resource("StatefulSet", service.word()).findValuesAsText("fieldPath"))
                    .containsExactly("metadata.name");
        }
    }

    @Test
    void nothingButTheFrontDoorIsExposed() {
        assertThat(resource("Ingress", "sluice").findValues("service"))
                .map(service -> service.path("name").asText())
                .containsExactly("front-door");
        for (Part part : Part.values()) {
            assertThat(resource("Service", part.word()).path("spec").has("type"))
                    .isFalse();
        }
    }

    @Test
    void theSampleSettingsHaveABucketAndNameOnlyFilesThatAreMounted() {
        var settings = SettingsFile.load(MANIFESTS.resolve("sluice.yml"), Map.of());
        assertThat(settings.s3()).isPresent();
        assertThat(settings.secretFiles())
                .map(file -> MANIFESTS.relativize(file.path()).getName(0).toString())
                .isSubsetOf(Part.SERVICES.stream()
                        .flatMap(part -> part.files().stream())
                        .toList());
    }

    /** BROKER_PASSWORD is only there for Kubernetes to put into the JAAS line. */
    private List<String> variables(JsonNode container) {
        List<String> names = new ArrayList<>();
        container
                .path("env")
                .forEach(variable -> names.add(variable.path("name").asText()));
        for (String map : container.path("envFrom").findValuesAsText("name")) {
            resource("ConfigMap", map).path("data").fieldNames().forEachRemaining(names::add);
        }
        names.remove("BROKER_PASSWORD");
        return names;
    }

    private JsonNode resource(String kind, String name) {
        return resources.stream()
                .filter(resource -> resource.path("kind").asText().equals(kind)
                        && resource.at("/metadata/name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Call kustomize(Path manifests) throws IOException {
        return Call.in(folder, CondaTool.KUBECTL.path(), "kustomize", manifests.toString());
    }

    private static List<JsonNode> documents(String yaml) throws IOException {
        return new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(yaml)
                .readAll();
    }

    private static void validate(List<JsonNode> resources) throws Exception {
        for (JsonNode resource : resources) {
            String type = PACKAGES.get(resource.path("apiVersion").asText())
                    + resource.path("kind").asText();
            SCHEMA.treeToValue(resource, Class.forName("io.fabric8.kubernetes.api.model." + type));
        }
    }
}
