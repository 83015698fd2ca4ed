package dev.sluice.scheduler.drive;

import dev.sluice.scheduler.attempt.Queued;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the logins of one cluster share: its slots or its max-submitted. */
final class Siblings {
    private final String cluster;
    private final List<Runnable> waiting = new CopyOnWriteArrayList<>();
    private final Set<String> able = ConcurrentHashMap.newKeySet();
    private final Lanes lanes = new Lanes();
    /** The places of each login's launches that are under way, which the database does not show yet. */
    private final Map<String, Integer> reserved = new HashMap<>();

    Siblings(String cluster) {
        this.cluster = cluster;
    }

    String cluster() {
        return cluster;
    }

    Lanes lanes() {
        return lanes;
    }

    void join(Runnable wake) {
        waiting.add(wake);
    }

    void slotFreed() {
        waiting.forEach(Runnable::run);
    }

    /** No place is kept for a login that cannot launch. */
    void setAble(String login, boolean isAble) {
        if (isAble) {
            able.add(login);
        } else if (able.remove(login)) {
            slotFreed();
        }
    }

    /** The logins that can launch, and the one that asks. */
    Set<String> able(String login) {
        return Stream.concat(able.stream(), Stream.of(login)).collect(Collectors.toSet());
    }

    /**
     * Counting the free places and taking some is one act.
     *
     * @param choose is given the number of places that are taken but not yet recorded
     */
    synchronized List<Queued> reserve(String login, Function<Integer, List<Queued>> choose) {
        List<Queued> chosen = choose.apply(
                reserved.values().stream().mapToInt(Integer::intValue).sum());
        reserved.put(login, chosen.size());
        return chosen;
    }

    synchronized void release(String login) {
        reserved.remove(login);
    }
}
