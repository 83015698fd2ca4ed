int ring_next(int rank, int size);
int ring_previous(int rank, int size);
