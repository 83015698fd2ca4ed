package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.eclipse.jgit.transport.PacketLineOut;
import org.eclipse.jgit.transport.RefAdvertiser;
import org.eclipse.jgit.transport.UploadPack;

/** Fetching over git's smart HTTP protocol, with an installation token as the password unless the repository is public. */
record GitEndpoints(Site site) {
    private static final String USER = "x-access-token:";

    List<Route> routes() {
        return List.of(
                Route.git("GET /{owner}/{repo}.git/info/refs", this::advertise),
                Route.git("POST /{owner}/{repo}.git/git-upload-pack", this::upload));
    }

    private Reply advertise(Request request) {
        var out = new ByteArrayOutputStream();
        try (UploadPack pack = uploadPack(request)) {
            if (!request.query("service").orElse("").equals("git-upload-pack")) {
                throw new ApiError(403, "Write access to repository not granted");
            }
            pack.sendAdvertisedRefs(
                    new RefAdvertiser.PacketLineOutRefAdvertiser(new PacketLineOut(out)), "git-upload-pack");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reply("advertisement", out);
    }

    private Reply upload(Request request) {
        var out = new ByteArrayOutputStream();
        try (UploadPack pack = uploadPack(request)) {
            InputStream in = new ByteArrayInputStream(request.body);
            pack.upload(request.header("Content-Encoding").isPresent() ? new GZIPInputStream(in) : in, out, null);
        } catch (IOException e) {
            // For a commit that is not there, JGit tells the client and then throws.
            if (out.size() == 0) {
                throw new UncheckedIOException(e);
            }
        }
        return reply("result", out);
    }

    private UploadPack uploadPack(Request request) {
        UploadPack pack = readable(request).git.uploadPack();
        request.header("Git-Protocol").ifPresent(version -> pack.setExtraParameters(List.of(version.split(":"))));
        return pack;
    }

    private HostedRepository readable(Request request) {
        if (request.header("Authorization").isEmpty() && site.named(request).isPublic()) {
            return site.named(request);
        }
        String login = new String(Base64.getDecoder().decode(request.credentials("Basic")), UTF_8);
        String token = login.startsWith(USER) ? login.substring(USER.length()) : "";
        return site.open(request, token, "contents", App.Level.READ);
    }

    private static Reply reply(String kind, ByteArrayOutputStream out) {
        return new Reply(200, Map.of("Content-Type", "application/x-git-upload-pack-" + kind), out.toByteArray());
    }
}
