// all-reduce REPORT: checks and times MPI_Allreduce. Rank 0 writes the report, and fails if any rank's sum is wrong.
#include <mpi.h>
#include <stdio.h>

enum { MOST = 256 };

static int wrong_sums(int count, int rank, int size) {
    int mine[MOST] = {0}, sums[MOST], wrong = 0, all;
    for (int i = 0; i < count; i++) mine[i] = rank + i;
    MPI_Allreduce(mine, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) wrong += sums[i] != size * (size - 1) / 2 + size * i;
    MPI_Allreduce(&wrong, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return all;
}

int main(int argc, char **argv) {
    int rank, size, failed = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    FILE *report = argc == 2 ? fopen(rank == 0 ? argv[1] : "/dev/null", "w") : NULL;
    if (!report) MPI_Abort(MPI_COMM_WORLD, 2);
    fprintf(report, "<!doctype html>\n<title>All-reduce</title>\n<h1>%s, %d ranks</h1>\n", FAMILY, size);
    fputs("<table>\n<tr><th>Bytes<th>Milliseconds<th>Sums\n", report);
    for (int count = 1; count <= MOST; count *= 16) {
        double start = MPI_Wtime();
        int wrong = wrong_sums(count, rank, size);
        fprintf(report, "<tr><td>%zu<td>%.2f<td>%s\n", count * sizeof(int), 1000 * (MPI_Wtime() - start), wrong ? "wrong" : "right");
        failed |= wrong;
    }
    fputs("</table>\n", report);
    failed |= fclose(report);
    if (rank == 0) printf("%s on %d ranks: %s\n", FAMILY, size, failed ? "FAILED" : "passed");
    MPI_Finalize();
    return rank == 0 && failed;
}
