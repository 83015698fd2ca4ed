CC = $(ROCM_PATH)/bin/hipcc -Wall -Werror
RCCL_DIR ?= build

build/librccl.so: src/net.c
	mkdir -p build
	$(CC) -shared -fPIC -o $@ $<

build/suites: tests/suites.c
	mkdir -p build
	$(CC) -o $@ $< -L"$(RCCL_DIR)" -lrccl -Wl,-rpath,"$(abspath $(RCCL_DIR))"
