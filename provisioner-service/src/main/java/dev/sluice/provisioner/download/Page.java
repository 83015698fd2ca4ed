package dev.sluice.provisioner.download;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One response of an index.
 *
 * @param files in the page's order
 * @param next where the listing goes on
 */
record Page(List<Page.File> files, Optional<URI> next) {
    record File(String name, URI uri) {
        private static final Pattern ARCHIVE =
                Pattern.compile("[\\w.+~-]{1,240}\\.(tar|tar\\.gz|tgz|tar\\.xz|tar\\.zst)");

        /** Empty for all but archives. */
        static Optional<File> at(URI uri) {
            return Optional.ofNullable(uri.getPath())
                    .map(path -> path.substring(path.lastIndexOf('/') + 1))
                    .filter(name -> ARCHIVE.matcher(name).matches())
                    .map(name -> new File(name, uri));
        }
    }
}
