package dev.sluice.provisioner.download;

import java.net.URI;

/** @param channel the channel's name */
public record Release(String version, String channel, URI uri, String fileName) {}
