package dev.sluice.faults.fault;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Deals the chosen faults like a deck that is shuffled whenever it runs out, so that each strikes about as often. */
public final class Schedule implements AutoCloseable {
    private final Scene scene;
    private final Map<String, Fault> chosen;
    private final Random random;
    private final List<String> deck = new ArrayList<>();
    private final Map<Fault.Target, ExecutorService> lanes = new EnumMap<>(Fault.Target.class);
    private final List<CompletableFuture<Void>> strikes = new ArrayList<>();

    public Schedule(Scene scene, Map<String, Fault> chosen, long seed) {
        this.scene = scene;
        this.chosen = chosen;
        random = new Random(seed);
    }

    /** Starts faults until there have been that many. */
    public void advanceTo(int count) {
        while (strikes.size() < count) {
            if (deck.isEmpty()) {
                deck.addAll(chosen.keySet());
                Collections.shuffle(deck, random);
            }
            String name = deck.remove(0);
            Fault fault = requireNonNull(chosen.get(name));
            Random own = new Random(random.nextLong());
            strikes.add(CompletableFuture.runAsync(
                    () -> strike(name, fault, own),
                    lanes.computeIfAbsent(fault.target(), target -> Executors.newSingleThreadExecutor())));
        }
    }

    /** How many have ended. Throws if one could not be carried out. */
    public int ended() {
        List<CompletableFuture<Void>> done =
                strikes.stream().filter(CompletableFuture::isDone).toList();
        done.forEach(CompletableFuture::join);
        return done.size();
    }

    private void strike(String name, Fault fault, Random own) {
        Instant start = Instant.now();
        try {
            fault.strike(scene, own);
        } catch (IOException e) {
            throw new UncheckedIOException(name + " could not be carried out", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        System.out.printf(
                Locale.ROOT,
                "%s %s, for %.1f s%n",
                start.truncatedTo(ChronoUnit.MILLIS),
                name,
                Duration.between(start, Instant.now()).toMillis() / 1000.0);
    }

    @Override
    public void close() {
        lanes.values().forEach(ExecutorService::shutdownNow);
    }
}
