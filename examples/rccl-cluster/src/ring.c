#include "ring.h"

int ring_next(int rank, int size) { return (rank + 1) % size; }

int ring_previous(int rank, int size) { return (rank + size - 1) % size; }
