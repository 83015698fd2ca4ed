package dev.sluice.github;

/**
 * @param type file, dir, symlink or submodule
 * @param sha the id of the entry's own content, so a key to cache a file by
 */
public record FolderEntry(String name, String path, String type, long size, String sha) {
    public boolean isFile() {
        return type.equals("file");
    }
}
