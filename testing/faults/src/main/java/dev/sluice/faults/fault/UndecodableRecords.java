package dev.sluice.faults.fault;

import dev.sluice.events.Topic;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Puts random bytes on each topic, under the type of an event that the topic has carried. */
record UndecodableRecords() implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException {
        try (Topics topics = new Topics(scene.rig.sluice().kafka())) {
            Map<String, String> types = new HashMap<>();
            topics.records().forEach(record -> types.putIfAbsent(record.topic(), Topics.header(record, "ce_type")));
            for (Topic topic : Catalogue.consumedTopics()) {
                byte[] noise = new byte[200];
                random.nextBytes(noise);
                String key = "undecodable-" + topic.word() + "-" + random.nextInt(1_000_000);
                scene.undecodable.add(key);
                topics.publish(topic, key, key, types.getOrDefault(topic.kafkaName(), ""), noise);
            }
        }
    }
}
