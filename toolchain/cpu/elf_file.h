// Reads the sections of an ELF file of either width. What lies beyond the file's end reads as zero.
#pragma once

#include <stdint.h>

#include "base/text.h"

struct elf_file {
    const struct text *bytes;
    bool is_wide;
    uint64_t table; // Where the sections are listed.
    size_t section_count;
    size_t names; // The section that holds the sections' names.
};

struct elf_section {
    uint64_t name; // Where it stands among the sections' names.
    uint64_t offset;
    uint64_t size;
    uint32_t type;
    uint32_t link;
};

// Borrows the bytes. A file that is no ELF has no sections.
struct elf_file elf_open(const struct text *bytes);

struct elf_section elf_section(const struct elf_file *file, size_t index);

// The first of its type, or {0}.
struct elf_section elf_find_section(const struct elf_file *file, uint32_t type);

// The string at `offset` in the table that is section `index`.
const char *elf_string(const struct elf_file *file, size_t index, uint64_t offset);

void elf_read(const struct elf_file *file, uint64_t offset, void *out, size_t size);
