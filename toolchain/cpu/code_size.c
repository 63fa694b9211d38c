#include "toolchain/cpu/code_size.h"

#include <elf.h>

#include "base/file.h"

enum {
    MAX_OBJECT = 256 << 20
};

struct section {
    uint64_t name; // Where it stands among the sections' names.
    uint64_t offset;
    uint64_t size;
};

// The table of an ELF file's sections, of either width.
struct section_table {
    const struct text *file;
    bool is_wide;
    uint64_t offset;
    size_t count;
    size_t names; // The section that holds them.
};

// Leaves `out` as it is if the file is too short.
static void read_at(const struct text *file, uint64_t offset, void *out, size_t size)
{
    if (offset <= file->length && size <= file->length - offset) {
        memcpy(out, file->data + offset, size);
    }
}

static struct section_table table_of(const struct text *file)
{
    Elf64_Ehdr wide = {0};
    Elf32_Ehdr narrow = {0};
    read_at(file, 0, &wide, sizeof wide);
    read_at(file, 0, &narrow, sizeof narrow);
    if (memcmp(wide.e_ident, ELFMAG, SELFMAG) != 0) {
        return (struct section_table){.file = file};
    }
    return wide.e_ident[EI_CLASS] == ELFCLASS64
               ? (struct section_table){file, true, wide.e_shoff, wide.e_shnum, wide.e_shstrndx}
               : (struct section_table){file, false, narrow.e_shoff, narrow.e_shnum,
                                        narrow.e_shstrndx};
}

static struct section section_at(const struct section_table *table, size_t index)
{
    Elf64_Shdr wide = {0};
    Elf32_Shdr narrow = {0};
    read_at(table->file, table->offset + index * sizeof wide, &wide, sizeof wide);
    read_at(table->file, table->offset + index * sizeof narrow, &narrow, sizeof narrow);
    return table->is_wide ? (struct section){wide.sh_name, wide.sh_offset, wide.sh_size}
                          : (struct section){narrow.sh_name, narrow.sh_offset, narrow.sh_size};
}

// Sets `is_final` unless the file is no ELF, or waits for link-time optimisation.
static uint64_t measure(const struct text *file, bool *is_final)
{
    const struct section_table table = table_of(file);
    uint64_t names = section_at(&table, table.names).offset;
    uint64_t size = 0;
    *is_final = table.count > 0;
    for (size_t i = 0; i < table.count; i++) {
        const struct section section = section_at(&table, i);
        const char *name =
            names + section.name < file->length ? file->data + names + section.name : "";
        size +=
            text_starts_with(name, ".text") || text_starts_with(name, ".rodata") ? section.size : 0;
        *is_final &= !text_starts_with(name, ".gnu.lto_");
    }
    return size;
}

uint64_t code_size_of(const struct strings *objects, size_t count, const struct text *artifact)
{
    uint64_t size = 0;
    bool is_final = count > 0;
    for (size_t i = 0; is_final && i < count; i++) {
        struct text object = {0};
        file_read(objects->items[i], MAX_OBJECT, &object, &(struct error){0});
        size += measure(&object, &is_final);
        text_clear(&object);
    }
    return is_final ? size : measure(artifact, &is_final);
}
