#include "space/spec/data_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

// Far above any header that describes plain numbers.
enum {
    LONGEST_HEADER = 4096
};

struct npy_header {
    uint64_t size;
    char byte_order;
    char kind;
    unsigned element_size;
    bool fortran_order;
    uint64_t count;
    size_t long_axes; // Those of more than one element.
};

// The text of a value in the header's Python dictionary, or nothing.
static const char *dictionary_value(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_axes(const char *tuple, struct npy_header *header)
{
    header->count = 1;
    const char *at = tuple + (*tuple == '(');
    while (*(at += strspn(at, " ,L")) != ')') {
        char *end;
        uint64_t extent = strtoull(at, &end, 10);
        if (end == at || __builtin_mul_overflow(header->count, extent, &header->count)) {
            return false;
        }
        header->long_axes += extent > 1;
        at = end;
    }
    return true;
}

// `start` is the file's first LONGEST_HEADER bytes, then zeros.
static bool parse_header(char *start, struct npy_header *header)
{
    const unsigned char *bytes = (const unsigned char *)start;
    size_t lead = bytes[6] == 1 ? 10 : 12;
    header->size = lead;
    for (size_t i = 8; i < lead; i++) {
        header->size += (uint64_t)bytes[i] << 8 * (i - 8);
    }
    if (header->size > LONGEST_HEADER) {
        return false;
    }
    start[header->size] = '\0';
    const char *dictionary = start + lead;
    const char *type = dictionary_value(dictionary, "descr");
    header->fortran_order = text_starts_with(dictionary_value(dictionary, "fortran_order"), "True");
    bool ok =
        sscanf(type, "%c%c%3u", &header->byte_order, &header->kind, &header->element_size) == 3 &&
        parse_axes(dictionary_value(dictionary, "shape"), header);
    if (header->kind == 'c') { // A complex number is two reals.
        header->kind = 'f';
        header->element_size /= 2;
        header->count *= 2;
    }
    return ok;
}

// numpy has no bfloat16: it is saved as opaque or unsigned pairs of bytes.
static bool holds_type(const struct npy_header *header, enum element_type type)
{
    const struct element_info *info = &element_infos[type];
    const char *kinds = type == ELEMENT_BFLOAT16 ? "Vu"
                        : info->is_real          ? "f"
                        : info->is_signed        ? "ib"
                                                 : "ub";
    return header->element_size == info->size && strchr(kinds, header->kind);
}

static bool check_header(const struct npy_header *header, enum element_type type, uint64_t count,
                         struct error *err)
{
    const struct element_info *info = &element_infos[type];
    const char *numpy_name = type == ELEMENT_FLOAT ? "float32" : info->name;
    if (!holds_type(header, type)) {
        return error_input(err,
                           "it holds numpy's '%c%u', but the arg is %s: save array.astype('%s')",
                           header->kind, header->element_size, info->name, numpy_name);
    }
    if (header->byte_order == '>' && info->size > 1) {
        return error_input(err, "it is big-endian: save array.astype('%s')", numpy_name);
    }
    if (header->fortran_order && header->long_axes > 1) {
        return error_input(err, "it is in Fortran order: save array.ravel('C') for a kernel that "
                                "reads by rows, or array.ravel('F') for one that reads by columns");
    }
    return header->count == count ||
           error_input(err, "it holds %" PRIu64 " elements, but the arg's size is %" PRIu64,
                       header->count, count);
}

static bool find_elements(const char *path, char *start, enum element_type type, uint64_t count,
                          uint64_t *offset, struct error *err)
{
    const char *extension = path_extension(path);
    struct npy_header header = {0};
    *offset = 0;
    if (strcasecmp(extension, ".npz") == 0) {
        return error_input(err, "it is an archive: save the one array with numpy.save");
    }
    if (!text_starts_with(start, "\x93NUMPY")) {
        return strcasecmp(extension, ".npy") != 0 || error_input(err, "it is not in .npy format");
    }
    if (!parse_header(start, &header)) {
        return error_input(err, "its header is damaged, or describes other than plain numbers: "
                                "save structs with array.tofile()");
    }
    *offset = header.size;
    return check_header(&header, type, count, err);
}

static bool check_size(int64_t bytes, enum element_type type, uint64_t count, struct error *err)
{
    const struct element_info *info = &element_infos[type];
    return (uint64_t)bytes == count * info->size ||
           error_input(err,
                       "it has %" PRId64 " bytes of data, but %" PRIu64 " raw elements of %s "
                       "take %" PRIu64,
                       bytes, count, info->name, count * info->size);
}

bool data_file_check(const char *path, enum element_type type, uint64_t count, uint64_t *offset,
                     struct error *err)
{
    char start[LONGEST_HEADER + 1] = "";
    struct stat status;
    int fd = file_open(path);
    bool ok = fd >= 0 && fstat(fd, &status) == 0 && read(fd, start, LONGEST_HEADER) >= 0;
    if (!ok) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
    }
    if (fd >= 0) {
        close(fd);
    }
    return ok && ((find_elements(path, start, type, count, offset, err) &&
                   check_size(status.st_size - (int64_t)*offset, type, count, err)) ||
                  error_wrap(err, "'%s'", path));
}

bool data_file_is_held(const struct spec *spec, const char *path, struct arg_data *out)
{
    return spec->samples &&
           sscanf(path, "/proc/%" SCNu64 "/fd/%" SCNu64, &out->process, &out->descriptor) == 2;
}
