package dev.sluice.yaml;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A map with fixed keys. It learns which keys exist from what its reader asks for. */
public final class Fields {
    private final Value map;
    private final Map<String, Value.Entry> entries = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();
    private final Set<String> missing = new LinkedHashSet<>();

    Fields(Value map) {
        this.map = map;
        map.entries().forEach(entry -> entries.put(entry.name(), entry));
    }

    /** Whether the key is written, even with nothing after its colon. */
    public boolean has(String key) {
        known.add(key);
        return entries.containsKey(key);
    }

    public Value get(String key) {
        known.add(key);
        Value.Entry entry = entries.get(key);
        return entry == null ? map.missingChild(key) : entry.value();
    }

    public Value required(String key) {
        Value value = get(key);
        if (!value.isPresent()) {
            missing.add(key);
        }
        return value;
    }

    /** Refuses a key with a better reason than that it is unknown. Returns whether it was there. */
    public boolean refuse(String key, String reason) {
        Value.Entry entry = entries.remove(key);
        if (entry != null) {
            entry.key().fault("'" + key + "' " + reason);
        }
        return entry != null;
    }

    public void fault(String message) {
        map.fault(message);
    }

    void reportLeftovers() {
        for (Value.Entry entry : entries.values()) {
            if (!known.contains(entry.name()) && map.hasRoomForFaults()) {
                // A misspelt key is one fault, not also a missing key.
                Suggestion.nearest(entry.name(), known).ifPresent(missing::remove);
                entry.key().fault("unknown key " + Suggestion.describe(entry.name(), known));
            }
        }
        missing.forEach(key -> map.fault("'" + key + "' is missing"));
    }
}
