package dev.sluice.reporter.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.Problem;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.reporter.uploads.Uploads;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Answers for an archive or a file in it. The bytes are sent after the transaction has ended. */
@Singleton
@Transactional
public class Downloads {
    private static final int MAX_LINKS = 16;

    private final Artifacts artifacts;

    Downloads(Artifacts artifacts) {
        this.artifacts = artifacts;
    }

    /** What a request asks for, beyond its path. */
    record Wish(@Nullable String range, @Nullable String ifRange) {
        static final Wish ALL = new Wish(null, null);

        static Wish of(HttpHeaders headers) {
            return new Wish(headers.getHeaderString("Range"), headers.getHeaderString("If-Range"));
        }
    }

    Response archive(AttemptId attempt, Wish wish) {
        return answer(whole(archiveOf(attempt)), attempt + ".tar", wish);
    }

    Response intactArchive(AttemptId attempt) {
        Archive archive = archiveOf(attempt);
        if (archive.problem() != null) {
            throw Refusal.conflict(archive.problem());
        }
        return answer(whole(archive), attempt + ".tar", Wish.ALL);
    }

    ArtifactList.Files list(AttemptId attempt) {
        archiveOf(attempt);
        return artifacts.filesOf(attempt);
    }

    /** A link gives the file that it leads to. */
    Response file(AttemptId attempt, String path, Wish wish) {
        Archive archive = archiveOf(attempt);
        Optional<Member> found = path.indexOf('\0') < 0 ? artifacts.member(attempt, path) : Optional.empty();
        for (int links = 0; links <= MAX_LINKS && found.isPresent(); links++) {
            Member member = found.get();
            if (member.link() == null) {
                Slice bytes = new Slice(archive.object(), member.start(), member.bytes());
                return answer(bytes, path.substring(path.lastIndexOf('/') + 1), wish);
            }
            found = Layout.destination(member.path(), member.link()).flatMap(next -> artifacts.member(attempt, next));
        }
        throw Refusal.notFound("The artifacts of " + attempt + " have no file " + path + ".");
    }

    /** An attempt of another run is refused just as one that has no artifacts. */
    static AttemptId attemptOf(RunId run, String attempt) {
        AttemptId id = Uploads.parse(attempt);
        if (!id.run().equals(run)) {
            throw none(id);
        }
        return id;
    }

    private Archive archiveOf(AttemptId attempt) {
        return artifacts.archiveOf(attempt).orElseThrow(() -> none(attempt));
    }

    private static Refusal none(AttemptId attempt) {
        return Refusal.notFound("There are no artifacts of " + attempt + ".");
    }

    private static Slice whole(Archive archive) {
        return new Slice(archive.object(), 0, archive.length());
    }

    private static Response answer(Slice file, String name, Wish wish) {
        String tag = '"'
                + UUID.nameUUIDFromBytes((file.object() + " " + file.from()).getBytes(UTF_8))
                        .toString()
                + '"';
        Optional<ByteRange> asked = Optional.ofNullable(wish.range())
                .filter(range -> wish.ifRange() == null || wish.ifRange().equals(tag))
                .flatMap(range -> ByteRange.parse(range, file.length()));
        ByteRange part = asked.orElse(new ByteRange(0, file.length()));
        if (asked.isPresent() && part.length() == 0) {
            return Response.status(416)
                    .header("Content-Range", "bytes */" + file.length())
                    .type(Problem.MEDIA_TYPE)
                    .entity(Json.write(
                            new Problem("Range Not Satisfiable", 416, "The file has " + file.length() + " bytes.")))
                    .build();
        }
        Response.ResponseBuilder response = asked.isEmpty()
                ? Response.ok()
                : Response.status(206)
                        .header(
                                "Content-Range",
                                "bytes " + part.from() + "-" + (part.from() + part.length() - 1) + "/" + file.length());
        // A job wrote these bytes, so no browser may show them as a page of this site.
        return response.entity(new Slice(file.object(), file.from() + part.from(), part.length()))
                .type(MediaType.APPLICATION_OCTET_STREAM_TYPE)
                .header(HttpHeaders.CONTENT_LENGTH, part.length())
                .header(HttpHeaders.CONTENT_DISPOSITION, attachment(name))
                .header("X-Content-Type-Options", "nosniff")
                .header("Content-Security-Policy", "sandbox; default-src 'none'")
                .header(HttpHeaders.CACHE_CONTROL, "private, no-cache")
                .header("Accept-Ranges", "bytes")
                .header(HttpHeaders.ETAG, tag)
                .build();
    }

    /** RFC 6266: the name itself, and a plain one for clients that know no other. */
    private static String attachment(String name) {
        return "attachment; filename=\"" + name.replaceAll("[^\\w.-]", "_") + "\"; filename*=UTF-8''"
                + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A");
    }
}
