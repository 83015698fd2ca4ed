package dev.sluice.pipeline.trigger;

import java.util.Map;

public record OnManual(Map<String, String> inputs) {}
