package dev.sluice.provisioner.download;

import dev.sluice.events.Repository;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The places that a repository's indexes and archives may come from. */
public final class Allowed {
    static final Allowed ANYWHERE = new Allowed("", Optional.empty());

    /** What some server might take for a way up, once it has decoded the path or decoded it again. */
    private static final Pattern AMBIGUOUS = Pattern.compile("(?:^|/)\\.[. ]*+(?:[/;]|$)|[\\\\%\\p{Cntrl}]");

    private final String repository;
    private final Optional<List<URI>> places;

    Allowed(String repository, Optional<List<URI>> places) {
        this.repository = repository;
        this.places = places;
    }

    /** A local checkout is run by its owner, who could download anything anyway. */
    public static Allowed of(Settings settings, Repository repository) {
        if (repository.installation() == null) {
            return ANYWHERE;
        }
        return new Allowed(
                repository.name(),
                Optional.of(settings.repository(repository.name())
                        .map(RepositorySettings::downloadFrom)
                        .orElse(List.of())));
    }

    public boolean permits(URI uri) {
        return ("https".equalsIgnoreCase(uri.getScheme()) || "http".equalsIgnoreCase(uri.getScheme()))
                && uri.getHost() != null
                && port(uri) <= 65_535
                && uri.getRawUserInfo() == null
                && places.map(listed -> listed.stream().anyMatch(place -> holds(place, uri)))
                        .orElse(true);
    }

    /** @param route how the URL was come by, as the start of a sentence */
    void check(URI uri, String route) {
        if (!permits(uri)) {
            String rule = places.map(listed -> "is outside the download-from of " + repository + " in sluice.yml"
                            + (listed.isEmpty() ? ", which lists nothing" : ""))
                    .orElse("is no plain http or https URL");
            throw new Obstacle(Obstacle.Outlook.LASTING, route + " " + Urls.shown(uri) + ", which " + rule + ".");
        }
    }

    private static boolean holds(URI place, URI uri) {
        List<String> folder = segments(place);
        List<String> path = segments(uri);
        return place.getScheme().equalsIgnoreCase(uri.getScheme())
                && place.getHost().equalsIgnoreCase(uri.getHost())
                && port(place) == port(uri)
                && path.size() >= folder.size()
                && path.subList(0, folder.size()).equals(folder)
                && !AMBIGUOUS.matcher(uri.getPath()).find();
    }

    private static List<String> segments(URI uri) {
        return Pattern.compile("/")
                .splitAsStream(uri.getRawPath())
                .skip(1)
                .map(Urls::decode)
                .toList();
    }

    private static int port(URI uri) {
        if (uri.getPort() >= 0) {
            return uri.getPort();
        }
        return "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
    }
}
