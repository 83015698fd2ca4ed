package dev.sluice.service;

import jakarta.ws.rs.core.Response.Status;

/** A request that is turned down, with the reason for whoever made it. Over HTTP it becomes a problem document. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String reason;

    public Refusal(Status status, String reason) {
        this(status.getStatusCode(), reason);
    }

    Refusal(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
        this.reason = reason;
    }

    public static Refusal badRequest(String reason) {
        return new Refusal(Status.BAD_REQUEST, reason);
    }

    public static Refusal forbidden(String reason) {
        return new Refusal(Status.FORBIDDEN, reason);
    }

    public static Refusal notFound(String reason) {
        return new Refusal(Status.NOT_FOUND, reason);
    }

    public static Refusal conflict(String reason) {
        return new Refusal(Status.CONFLICT, reason);
    }

    /** Well formed, but it cannot be done. */
    public static Refusal unprocessable(String reason) {
        return new Refusal(422, reason);
    }

    public int status() {
        return status;
    }

    public String reason() {
        return reason;
    }
}
