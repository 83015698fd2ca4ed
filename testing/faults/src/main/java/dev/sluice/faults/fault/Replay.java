package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Instance;
import dev.sluice.faults.rig.Shell;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Stops the services and sets their consumer groups back, so that they read each topic again from its start. */
record Replay() implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException {
        List<ProcessHandle> processes = new ArrayList<>();
        for (String service : RunningSluice.SERVICES) {
            for (Instance instance : scene.rig.instances(service)) {
                processes.add(instance.process());
            }
        }
        try (Admin kafka =
                Admin.create(new HashMap<String, Object>(scene.rig.sluice().kafka()))) {
            // Frozen and not yet killed, lest their successors join first.
            for (ProcessHandle process : processes) {
                Shell.run("kill", "-STOP", String.valueOf(process.pid()));
            }
            for (GroupListing group : answer(kafka.listGroups().all())) {
                Await.until(group.groupId() + " is set back", () -> rewind(kafka, group.groupId()));
            }
        } finally {
            processes.forEach(Shell::kill);
        }
        RunningSluice.SERVICES.forEach(
                service -> Await.until(service + " is ready again", () -> scene.rig.isReady(service)));
    }

    /** Kafka refuses while the group has members. */
    private static boolean rewind(Admin kafka, String group) {
        try {
            Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
            answer(kafka.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .keySet()
                    .forEach(partition -> starts.put(partition, new OffsetAndMetadata(0)));
            if (!starts.isEmpty()) {
                answer(kafka.alterConsumerGroupOffsets(group, starts).all());
            }
            return true;
        } catch (CompletionException notYet) {
            return false;
        }
    }

    private static <T> T answer(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
