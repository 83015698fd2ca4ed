package dev.sluice.api;

/** An error as RFC 9457 describes it. */
public record Problem(String title, int status, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";
}
