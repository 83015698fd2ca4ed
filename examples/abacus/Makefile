build/abacus: src/abacus.c
	mkdir -p build
	$(CC) -Wall -Werror -O2 -o $@ $< -lm
