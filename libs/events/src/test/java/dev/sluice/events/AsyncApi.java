package dev.sluice.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;

/** The AsyncAPI document of the topics, with Sluice as the application. */
final class AsyncApi {
    private static final Map<Class<?>, Topic> FAMILIES = Map.of(
            RequestEvent.class, Topic.REQUESTS,
            RunEvent.class, Topic.RUNS,
            AttemptEvent.class, Topic.ATTEMPTS,
            WorkspaceEvent.class, Topic.WORKSPACES,
            ResultEvent.class, Topic.RESULTS,
            LogChunk.class, Topic.LOGS,
            ClusterEvent.class, Topic.CLUSTERS);

    private AsyncApi() {}

    static ObjectNode document() {
        ObjectNode document = Json.MAPPER.createObjectNode().put("asyncapi", "3.0.0");
        document.putObject("info")
                .put("title", "Sluice")
                .put("version", "1")
                .put("description", "CloudEvents on Kafka, in binary mode. Readers ignore unknown types and fields.");
        document.put("defaultContentType", "application/json");
        new TreeMap<>(EventCodec.CLASSES).forEach((type, event) -> {
            Topic topic = topicOf(event);
            ObjectNode channel = document.withObjectProperty("channels").withObjectProperty(topic.word());
            describe(
                    channel.put("address", topic.kafkaName())
                            .withObjectProperty("messages")
                            .putObject(type),
                    type);
            document.withObjectProperty("operations")
                    .putObject(topic.word())
                    .put("action", topic == Topic.REQUESTS ? "receive" : "send")
                    .putObject("channel")
                    .put("$ref", "#/channels/" + topic.word());
        });
        return document;
    }

    private static void describe(ObjectNode message, String type) {
        ObjectNode headers = message.put("name", type).putObject("headers").put("type", "object");
        ObjectNode properties = headers.putObject("properties");
        properties.putObject("ce_specversion").put("const", "1.0");
        properties.putObject("ce_type").put("const", type);
        properties.putObject("ce_source").put("type", "string");
        properties.putObject("ce_id").put("type", "string");
        properties.fieldNames().forEachRemaining(headers.putArray("required")::add);
        message.putObject("payload").put("$ref", "./events/" + type + ".json");
    }

    private static Topic topicOf(Class<?> event) {
        return FAMILIES.entrySet().stream()
                .filter(family -> family.getKey().isAssignableFrom(event))
                .findFirst()
                .orElseThrow()
                .getValue();
    }
}
