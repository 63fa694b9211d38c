#include "toolchain/cpu/code_size.h"

#include "base/file.h"
#include "toolchain/cpu/elf_file.h"

enum {
    MAX_OBJECT = 256 << 20
};

// Sets `is_final` unless the file is no ELF, or waits for link-time optimisation.
static uint64_t measure(const struct text *bytes, bool *is_final)
{
    const struct elf_file file = elf_open(bytes);
    uint64_t size = 0;
    *is_final = file.section_count > 0;
    for (size_t i = 0; i < file.section_count; i++) {
        const struct elf_section section = elf_section(&file, i);
        const char *name = elf_string(&file, file.names, section.name);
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
