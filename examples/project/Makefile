# make tune && make && ./any-shape 100 37
TUNE ?= tune

all: any-shape one-shape

tune:
	$(TUNE) run gemv.json --trials 8

# A library that picks a variant for each call's shape, and for the processor that it runs on.
libgemv.a:
	$(TUNE) build gemv.json --output $@ --header gemv.h --link-flags gemv.link --depfile gemv.d

any-shape: main.c libgemv.a
	$(CC) $(CFLAGS) -DDISPATCHED main.c libgemv.a @gemv.link -o $@

# One shape's winner for this machine, compiled straight into the program.
gemv.o:
	$(TUNE) emit gemv.json --shape m=256,n=256 --or-default \
		--object $@ --link-flags tuned.link --depfile tuned.d

one-shape: main.c gemv.o
	$(CC) $(CFLAGS) main.c gemv.o @tuned.link -o $@

clean:
	rm -f any-shape one-shape gemv.o libgemv.a gemv.h gemv.link gemv.d tuned.*

.PHONY: all tune clean
-include gemv.d tuned.d
