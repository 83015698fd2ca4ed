UCX_VERSION ?= master

build/transfer: src/transfer.c
	mkdir -p build
	$(CC) -Wall -Werror -O2 -DUCX_VERSION='"$(UCX_VERSION)"' -o $@ $<
