CC = mpicc
CFLAGS = -O2 $(shell pkg-config --cflags hipar)
LDLIBS = $(shell pkg-config --libs hipar)
HIPAR_CC = $(shell pkg-config --variable=hipar_cc hipar)

consumer: main.o kernels.o
	$(CC) $^ $(LDLIBS) -o $@

kernels.o: kernels.c
	$(HIPAR_CC) $(HIPAR_CC_FLAGS) -MMD -MP -c $< -o $@

-include kernels.d
