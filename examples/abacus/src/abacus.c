// abacus SYSTEM SOLVER: solves Poisson's equation on a line by over-relaxation. The names only set its parameters.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 24 };

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const char *system = argv[1], *solver = argv[2];
    int sweeps = 2000;
    double charge = strlen(system), relaxation = 1.5 + strlen(solver) % 10 / 25.0;
    double potential[POINTS] = {0}, residual = INFINITY;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        residual = 0;
        for (int i = 1; i < POINTS - 1; i++) {
            double change = (potential[i - 1] + potential[i + 1] + charge) / 2 - potential[i];
            potential[i] += relaxation * change;
            residual += fabs(change);
        }
    }
    printf("%s by %s\nresidual %.3e\n", system, solver, residual);
}
