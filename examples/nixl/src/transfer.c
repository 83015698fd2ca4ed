// transfer BYTES: one process fills a segment in $NIXL_SEGMENTS, and another checks it. The segment stays.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const char *folder = getenv("NIXL_SEGMENTS");
    if (argc != 2 || !folder) return 2;
    long bytes = atol(argv[1]), wrong = 0;
    int file = chdir(folder) == 0 ? open(argv[1], O_RDWR | O_CREAT, 0600) : -1;
    if (file < 0 || ftruncate(file, bytes) != 0) return perror(folder), 2;
    unsigned char *segment = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (segment == MAP_FAILED) return perror("mmap"), 2;
    if (fork() == 0) {
        for (long i = 0; i < bytes; i++) segment[i] = i % 251;
        _exit(0);
    }
    wait(NULL);
    for (long i = 0; i < bytes; i++) wrong += segment[i] != i % 251;
    printf("UCX %s: %ld of %ld bytes are wrong\n", UCX_VERSION, wrong, bytes);
    return wrong != 0;
}
