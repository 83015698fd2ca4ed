package dev.sluice.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON Schema of an event's data, from its record. */
final class EventSchemas {
    /** The types that are written otherwise than their fields suggest. */
    private static final Map<Class<?>, Map<String, ?>> SPELLED = Map.of(
            RunId.class, Map.of("type", "string", "pattern", "^[0-9a-z]{12}$"),
            AttemptId.class, Map.of("type", "string", "pattern", "^[0-9a-z]{12}-[0-9]+-[0-9]+$"),
            Sha.class, Map.of("type", "string", "pattern", "^[0-9a-f]{40}$"),
            Duration.class, Map.of("type", "string", "pattern", "^PT"),
            byte[].class, Map.of("type", "string", "contentEncoding", "base64"),
            SlurmOptions.class, Map.of("type", "object", "additionalProperties", Map.of("type", "string")));

    private static final SchemaGenerator GENERATOR = generator();

    private EventSchemas() {}

    static ObjectNode of(Class<? extends Event> event) {
        ObjectNode schema = GENERATOR.generateSchema(event);
        return RequestEvent.class.isAssignableFrom(event) ? schema.put("additionalProperties", false) : schema;
    }

    private static SchemaGenerator generator() {
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_7, OptionPreset.PLAIN_JSON)
                .with(new JacksonModule())
                .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES, Option.INLINE_ALL_SCHEMAS);
        config.forFields()
                .withRequiredCheck(
                        field -> !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class));
        config.forTypesInGeneral().withCustomDefinitionProvider((type, context) -> spelled(type.getErasedType()));
        return new SchemaGenerator(config.build());
    }

    private static @Nullable CustomDefinition spelled(Class<?> type) {
        Map<String, ?> schema =
                type.isEnum() ? Map.of("type", "string", "enum", List.of(type.getEnumConstants())) : SPELLED.get(type);
        return schema == null ? null : new CustomDefinition(Json.MAPPER.valueToTree(new TreeMap<>(schema)));
    }
}
