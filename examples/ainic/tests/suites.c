// suites GROUP GLOBS: runs the group's chosen suites as one rank, and writes reports/GROUP-RANK.xml.
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int net_card(int rank);
long net_packets(long bytes, long mtu);

static int rank;

static int card_is_local(void) { return net_card(rank) == atoi(getenv("SLURM_LOCALID")); }

static int empty_send(void) { return net_packets(0, 4096) == 0; }

static int sweep(long mtu) {
    for (long bytes = 1; bytes <= 1L << 30; bytes *= 2) {
        long spare = net_packets(bytes, mtu) * mtu - bytes;
        if (spare < 0 || spare >= mtu) return 0;
    }
    return 1;
}

static int baseline(void) { return sweep(4096); }

static int jumbo(void) { return sweep(9000); }

static const struct {
    const char *name;
    int (*passes)(void);
} SUITES[] = {
    {"component.cards", card_is_local},
    {"component.empty", empty_send},
    {"sweep.baseline", baseline},
    {"sweep.jumbo", jumbo},
};

static int chosen(const char *name, const char *globs) {
    char *copy = strdup(globs);
    int found = 0;
    for (char *glob = strtok(copy, ":"); glob; glob = strtok(NULL, ":")) found |= fnmatch(glob, name, 0) == 0;
    free(copy);
    return found;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    rank = atoi(getenv("SLURM_PROCID"));
    char path[256];
    snprintf(path, sizeof path, "reports/%s-%d.xml", argv[1], rank);
    mkdir("reports", 0777);
    FILE *report = fopen(path, "w");
    if (!report) return perror(path), 2;
    int failed = 0;
    fputs("<testsuite>\n", report);
    for (size_t i = 0; i < sizeof SUITES / sizeof *SUITES; i++) {
        const char *name = SUITES[i].name;
        if (strncmp(name, argv[1], strlen(argv[1])) != 0 || !chosen(name, argv[2])) continue;
        int passed = SUITES[i].passes();
        printf("%s %s\n", name, passed ? "passed" : "FAILED");
        fprintf(report, "<testcase classname='%s' name='rank %d'>%s</testcase>\n", name, rank, passed ? "" : "<failure/>");
        failed |= !passed;
    }
    fputs("</testsuite>\n", report);
    return fclose(report) != 0 || failed;
}
