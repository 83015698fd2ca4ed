package dev.sluice.git;

import java.nio.file.Path;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.WindowCacheConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/** Keeps the machine's git settings from JGit: a stray insteadOf would send a token to another host. */
public final class IsolatedGit extends SystemReader.Delegate {
    /** A larger object is streamed, never held in memory whole. */
    public static final int LARGE_OBJECT_BYTES = 4 * 1024 * 1024;

    private final Path folder;

    private IsolatedGit(Path folder) {
        super(SystemReader.getInstance());
        this.folder = folder;
    }

    public static void install(Path folder) {
        SystemReader.setInstance(new IsolatedGit(folder));
        // JGit measures a disk's clock when it first meets the disk, which takes seconds.
        FS.FileStoreAttributes.setBackground(true);
        FS.getFileStoreAttributes(folder);
        WindowCacheConfig cache = new WindowCacheConfig();
        cache.setStreamFileThreshold(LARGE_OBJECT_BYTES);
        cache.setExposeStatsViaJmx(false);
        cache.install();
    }

    @Override
    public FileBasedConfig openSystemConfig(Config parent, FS fs) {
        return open(parent, "system.config", fs);
    }

    @Override
    public FileBasedConfig openUserConfig(Config parent, FS fs) {
        return open(parent, "user.config", fs);
    }

    @Override
    public FileBasedConfig openJGitConfig(Config parent, FS fs) {
        return open(parent, "jgit.config", fs);
    }

    private FileBasedConfig open(Config parent, String name, FS fs) {
        return new FileBasedConfig(parent, folder.resolve(name).toFile(), fs);
    }
}
