# Firmware for a Cortex-M3. `tune` sets KNOBS, and takes the kind of device from BOARD.
CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m3 -mthumb -ffreestanding -Wall
KNOBS ?= -O2 -DOUTPUTS=1 -DUNROLL=1 -DPAIRS=0

BOARD ?= mps2-an385 # As qemu-system-arm names it.

firmware.elf: fir.c harness.c fir.h memory.ld
	$(CC) $(CFLAGS) $(KNOBS) -nostdlib -T memory.ld -s fir.c harness.c -lgcc -o $@
