FAMILY ?= gfx942

dist/all-reduce: src/all-reduce.c
	mkdir -p dist
	mpicc -Wall -Werror -O2 -DFAMILY='"$(FAMILY)"' -o $@ $<
