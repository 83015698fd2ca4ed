package dev.sluice.kit.github;

/** Ends a request with one of GitHub's error documents. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final int status;

    ApiError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static ApiError notFound() {
        return new ApiError(404, "Not Found");
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ApiError(422, "Validation Failed: " + complaint);
        }
    }

    Reply reply() {
        Reply reply = Reply.json(
                status,
                Shapes.object().put("message", getMessage()).put("documentation_url", "https://docs.github.com/rest"));
        return status == 401 ? reply.with("WWW-Authenticate", "Basic realm=\"GitHub\"") : reply;
    }
}
