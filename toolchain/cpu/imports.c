#include "toolchain/cpu/imports.h"

#include <elf.h>

#include "toolchain/cpu/elf_file.h"

static int compare(const void *first, const void *second)
{
    const struct import *a = first;
    const struct import *b = second;
    int order = strcmp(a->library, b->library);
    order = order ? order : strcmp(a->version, b->version);
    return order ? order : strcmp(a->name, b->name);
}

static void add(struct imports *imports, const char *library, const char *version, const char *name,
                bool is_function)
{
    for (size_t i = 0; i < imports->count; i++) {
        if (strcmp(imports->items[i].name, name) == 0) {
            return;
        }
    }
    *ARRAY_PUSH(imports->items, imports->count) =
        (struct import){xstrdup(library), xstrdup(version), xstrdup(name), is_function};
    qsort(imports->items, imports->count, sizeof *imports->items, compare);
}

static void add_version(struct imports *imports, const struct elf_file *file,
                        const Elf64_Verneed *library, const Elf64_Vernaux *version)
{
    const struct elf_section symbols = elf_find_section(file, SHT_DYNSYM);
    const struct elf_section indices = elf_find_section(file, SHT_GNU_versym);
    for (size_t i = 0; i < symbols.size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        Elf64_Versym index;
        elf_read(file, symbols.offset + i * sizeof symbol, &symbol, sizeof symbol);
        elf_read(file, indices.offset + i * sizeof index, &index, sizeof index);
        unsigned type = ELF64_ST_TYPE(symbol.st_info);
        if (index == version->vna_other && (type == STT_FUNC || type == STT_OBJECT)) {
            add(imports, elf_string(file, symbols.link, library->vn_file),
                elf_string(file, symbols.link, version->vna_name),
                elf_string(file, symbols.link, symbol.st_name), type == STT_FUNC);
        }
    }
}

void imports_add(struct imports *imports, const struct text *artifact)
{
    const struct elf_file file = elf_open(artifact);
    uint64_t at = file.is_wide ? elf_find_section(&file, SHT_GNU_verneed).offset : 0;
    for (Elf64_Verneed library; at; at = library.vn_next ? at + library.vn_next : 0) {
        elf_read(&file, at, &library, sizeof library);
        uint64_t version_at = at + library.vn_aux;
        for (size_t i = 0; i < library.vn_cnt; i++) {
            Elf64_Vernaux version;
            elf_read(&file, version_at, &version, sizeof version);
            add_version(imports, &file, &library, &version);
            version_at += version.vna_next;
        }
    }
}

struct imports imports_copy(const struct imports *imports)
{
    struct imports copy = {0};
    for (size_t i = 0; i < imports->count; i++) {
        const struct import *import = &imports->items[i];
        add(&copy, import->library, import->version, import->name, import->is_function);
    }
    return copy;
}

void imports_clear(struct imports *imports)
{
    for (size_t i = 0; i < imports->count; i++) {
        free(imports->items[i].library);
        free(imports->items[i].version);
        free(imports->items[i].name);
    }
    free(imports->items);
    *imports = (struct imports){0};
}
