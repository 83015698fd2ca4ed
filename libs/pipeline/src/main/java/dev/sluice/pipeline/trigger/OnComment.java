package dev.sluice.pipeline.trigger;

import java.util.Map;

public record OnComment(String command, Role role, Map<String, String> inputs) {}
