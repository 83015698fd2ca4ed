package dev.sluice.faults.witness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.api.RunView;
import dev.sluice.events.Topic;
import dev.sluice.faults.check.Evidence;
import dev.sluice.faults.check.Execution;
import dev.sluice.faults.load.Load;
import dev.sluice.faults.rig.Rig;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gathers the evidence. Of the services it asks only for what they alone have: stored logs, and leases. */
public final class Witness implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Rig rig;
    private final Load load;
    private final Clusters clusters;
    private final HidingPlaces hidingPlaces;

    public Witness(Rig rig, Load load) {
        this.rig = rig;
        this.load = load;
        clusters = new Clusters(rig);
        hidingPlaces = new HidingPlaces(rig);
    }

    /** @param searching whether to read the secret's hiding places, among which a running job's folder rightly has it */
    public Evidence gather(Evidence.Harm harm, boolean searching) throws IOException, InterruptedException {
        // The checks come first, so that no verdict is newer than the marks that are held against it.
        var checks = load.checkWrites();
        List<Execution> executions = rig.executions();
        List<Evidence.Place> places = new ArrayList<>(searching ? hidingPlaces.read() : List.of());
        List<Evidence.Letter> letters = new ArrayList<>();
        try (Topics topics = new Topics(rig.sluice().kafka())) {
            for (var record : topics.records()) {
                places.add(new Evidence.Place(
                        record.topic() + " at " + record.offset(), record.headers() + readable(record.value())));
                if (record.topic().equals(Topic.DEAD_LETTERS.kafkaName())) {
                    letters.add(new Evidence.Letter(
                            String.valueOf(record.key()),
                            Topics.header(record, "sluice-service") + ": " + Topics.header(record, "sluice-reason")));
                }
            }
        }
        return new Evidence(
                load.proposals(),
                executions,
                checks,
                load.comments(),
                logs(executions),
                clusters.slurm(),
                new Evidence.Leftovers(clusters.processes(false), clusters.files(), leases(), clusters.missing()),
                harm,
                letters,
                rig.secret,
                places);
    }

    /** What still runs on the clusters for Sluice, its helpers included. */
    public List<String> processes() {
        return clusters.processes(true);
    }

    /** JSON holds bytes, such as a log's, in base64. */
    private static String readable(byte[] value) {
        String text = new String(value, StandardCharsets.ISO_8859_1);
        return text
                + Pattern.compile("\"([A-Za-z0-9+/]{16,}+)=*\"")
                        .matcher(text)
                        .results()
                        .map(word -> word.group(1))
                        .filter(word -> word.length() % 4 != 1)
                        .map(word -> new String(Base64.getDecoder().decode(word), StandardCharsets.ISO_8859_1))
                        .collect(Collectors.joining("\n"));
    }

    private List<Evidence.Log> logs(List<Execution> executions) throws IOException, InterruptedException {
        List<Evidence.Log> logs = new ArrayList<>();
        for (String run : executions.stream().map(Execution::run).distinct().toList()) {
            for (JsonNode cell :
                    JSON.readTree(get("/api/v1/runs/" + run).body()).path("cells")) {
                for (JsonNode attempt : cell.path("attempts")) {
                    String id = attempt.path("id").asText();
                    HttpResponse<String> log = get("/api/v1/runs/" + run + "/logs/" + id);
                    logs.add(new Evidence.Log(
                            id,
                            log.body(),
                            log.headers().allValues(RunView.LOG_COMPLETE_HEADER).contains("true")));
                }
            }
        }
        return logs;
    }

    private List<String> leases() throws IOException, InterruptedException {
        List<String> leased = new ArrayList<>();
        for (JsonNode entry : JSON.readTree(get("/api/v1/cache").body()).required("entries")) {
            if (!entry.required("leases").isEmpty()
                    || !entry.required("state").asText().equals("ready")) {
                leased.add("toolchain " + entry);
            }
        }
        return leased;
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return rig.get(rig.sluice().url().resolve(path));
    }

    @Override
    public void close() {
        hidingPlaces.close();
    }
}
