#include <stdio.h>
#include <stdlib.h>

#include "ring.h"

int main(void) {
    int rank = atoi(getenv("OMPI_COMM_WORLD_RANK")), size = atoi(getenv("OMPI_COMM_WORLD_SIZE"));
    int at = rank, hops = 0;
    do at = ring_next(at, size);
    while (++hops <= size && at != rank);
    printf("rank %d: round the ring in %d hops\n", rank, hops);
    return hops != size;
}
