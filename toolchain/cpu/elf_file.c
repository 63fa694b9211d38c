#include "toolchain/cpu/elf_file.h"

#include <elf.h>

void elf_read(const struct elf_file *file, uint64_t offset, void *out, size_t size)
{
    memset(out, 0, size);
    if (offset <= file->bytes->length && size <= file->bytes->length - offset) {
        memcpy(out, file->bytes->data + offset, size);
    }
}

struct elf_file elf_open(const struct text *bytes)
{
    const struct elf_file none = {.bytes = bytes};
    Elf64_Ehdr wide;
    Elf32_Ehdr narrow;
    elf_read(&none, 0, &wide, sizeof wide);
    elf_read(&none, 0, &narrow, sizeof narrow);
    if (memcmp(wide.e_ident, ELFMAG, SELFMAG) != 0) {
        return none;
    }
    return wide.e_ident[EI_CLASS] == ELFCLASS64
               ? (struct elf_file){bytes, true, wide.e_shoff, wide.e_shnum, wide.e_shstrndx}
               : (struct elf_file){bytes, false, narrow.e_shoff, narrow.e_shnum, narrow.e_shstrndx};
}

struct elf_section elf_section(const struct elf_file *file, size_t index)
{
    Elf64_Shdr wide;
    Elf32_Shdr narrow;
    elf_read(file, file->table + index * sizeof wide, &wide, sizeof wide);
    elf_read(file, file->table + index * sizeof narrow, &narrow, sizeof narrow);
    return file->is_wide ? (struct elf_section){wide.sh_name, wide.sh_offset, wide.sh_size,
                                                wide.sh_type, wide.sh_link}
                         : (struct elf_section){narrow.sh_name, narrow.sh_offset, narrow.sh_size,
                                                narrow.sh_type, narrow.sh_link};
}

struct elf_section elf_find_section(const struct elf_file *file, uint32_t type)
{
    for (size_t i = 0; i < file->section_count; i++) {
        const struct elf_section section = elf_section(file, i);
        if (section.type == type) {
            return section;
        }
    }
    return (struct elf_section){0};
}

const char *elf_string(const struct elf_file *file, size_t index, uint64_t offset)
{
    offset += elf_section(file, index).offset;
    return offset < file->bytes->length ? file->bytes->data + offset : "";
}
