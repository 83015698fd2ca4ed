#include <stdio.h>
#include <stdlib.h>

#include "ring.h"

int main(void) {
    int rank = atoi(getenv("OMPI_COMM_WORLD_RANK")), size = atoi(getenv("OMPI_COMM_WORLD_SIZE"));
    int answered = ring_previous(ring_next(rank, size), size);
    printf("rank %d: its put is answered to rank %d\n", rank, answered);
    return answered != rank;
}
