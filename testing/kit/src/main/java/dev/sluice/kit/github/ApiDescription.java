package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** GitHub's OpenAPI description, to hold the stand-in to. It is not part of the checkout, so it may be absent. */
final class ApiDescription {
    private static final String JSON_SCHEMA = "/content/application~1json/schema";

    /** The description at hand lacks these, so nothing checks the stand-in's answers to them. */
    private static final Set<String> UNCHECKED =
            Set.of("GET /repos/{owner}/{repo}/branches", "GET /repos/{owner}/{repo}/tags");

    private final JsonNode document;
    private final SchemaRegistry registry = SchemaRegistry.withDialect(Dialects.getOpenApi30());
    private final IdentityHashMap<JsonNode, Schema> schemas = new IdentityHashMap<>();

    private ApiDescription(JsonNode document) {
        this.document = document;
        // A folder's listing is an array, which has no "type" to discriminate by. The oneOf beside it says the same.
        document.findParents("discriminator").forEach(schema -> ((ObjectNode) schema).remove("discriminator"));
    }

    static Optional<ApiDescription> load() {
        Path file = Checkout.resolve("../shared/data/github/api-subset.json");
        try {
            return Files.exists(file)
                    ? Optional.of(new ApiDescription(Shapes.JSON.readTree(file.toFile())))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The description lists few of the errors that GitHub gives, so an error is checked only where it is listed. */
    List<String> faultsOf(Call call) {
        if (call.response().isEmpty() || call.route().contains(".git/") || UNCHECKED.contains(call.route())) {
            return List.of();
        }
        String[] route = call.route().split(" ", 2);
        JsonNode operation = document.path("paths").path(route[1]).path(route[0].toLowerCase(Locale.ROOT));
        JsonNode response = operation.path("responses").path(Integer.toString(call.status()));
        boolean accepted = call.status() < 300;
        if (accepted && response.isMissingNode()) {
            return List.of(call + " is not in GitHub's description");
        }
        List<String> faults = new ArrayList<>(check(call + ", response", response, call.response()));
        if (accepted && !call.request().isEmpty()) {
            faults.addAll(check(call + ", request", operation.path("requestBody"), call.request()));
        }
        return faults;
    }

    private List<String> check(String what, JsonNode message, String json) {
        JsonNode resolved =
                message.has("$ref") ? document.at(message.path("$ref").asText().substring(1)) : message;
        JsonNode schema = resolved.at(JSON_SCHEMA);
        if (schema.isMissingNode()) {
            return List.of();
        }
        try {
            return schemas.computeIfAbsent(schema, this::compile).validate(Shapes.JSON.readTree(json)).stream()
                    .map(error -> what + ": " + error)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Schema compile(JsonNode schema) {
        ObjectNode standalone = schema.deepCopy();
        standalone.set("components", document.path("components"));
        return registry.getSchema(standalone);
    }
}
