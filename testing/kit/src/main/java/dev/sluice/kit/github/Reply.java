package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

@SuppressWarnings("ArrayRecordComponent") // Replies are sent, never compared.
record Reply(int status, Map<String, String> headers, byte[] body) {
    static final String JSON_TYPE = "application/json; charset=utf-8";

    static Reply json(int status, JsonNode body) {
        return new Reply(
                status, Map.of("Content-Type", JSON_TYPE), body.toString().getBytes(UTF_8));
    }

    /** The page that the request asks for, with a link to the next. */
    static <T> Reply page(Request request, List<T> all, Function<List<T>, JsonNode> document) {
        int size = request.pageSize();
        int page = request.query("page").map(Integer::parseInt).orElse(1);
        Reply reply = json(
                200,
                document.apply(
                        all.stream().skip((long) (page - 1) * size).limit(size).toList()));
        return page * size < all.size() ? reply.withNext(request.urlWith("page", page + 1)) : reply;
    }

    Reply withNext(String url) {
        return with("Link", "<" + url + ">; rel=\"next\"");
    }

    Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, body);
    }

    String jsonText() {
        return JSON_TYPE.equals(headers.get("Content-Type")) ? new String(body, UTF_8) : "";
    }
}
