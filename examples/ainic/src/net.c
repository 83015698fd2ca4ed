// Each GPU of a node has a network card of its own.
int net_card(int rank) { return rank % 8; }

long net_packets(long bytes, long mtu) { return (bytes + mtu - 1) / mtu; }
