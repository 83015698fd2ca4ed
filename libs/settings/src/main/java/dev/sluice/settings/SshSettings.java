package dev.sluice.settings;

public record SshSettings(String host, int port, String user, SecretFile key, SecretFile knownHosts) {}
