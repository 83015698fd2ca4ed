CC = $(ROCM_PATH)/bin/hipcc

build/%: tests/%.c src/ring.c src/ring.h
	mkdir -p build
	$(CC) -Wall -Werror -Isrc -o $@ $< src/ring.c
