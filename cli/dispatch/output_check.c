// Tells a library that tune wrote from a user's.
#include "cli/answers/output_check.h"

#include "base/file.h"
#include "base/process.h"
#include "cli/dispatch/steps.h"

// A shared library keeps its dynamic symbols when it is stripped.
static bool check_file(const char *path, const char *entry, const char *abi, struct error *err)
{
    if (output_is_vacant(path)) {
        return true;
    }
    bool is_elf_shared = !abi_is_windows(abi) && !text_ends_with(path, ".a");
    char *nm = abi_tool(abi, "nm");
    char *file = xformat("%s%s", strchr("-@", *path) ? "./" : "", path);
    char *argv[] = {nm, "-P", "--defined-only", is_elf_shared ? "-D" : "-g", file, NULL};
    struct process_result result = {0};
    bool ok = !file_exists(path) ||
              process_run(&(struct process_options){.argv = argv, .output_limit = SIZE_MAX},
                          &result, err);
    char *listing = xformat("\n%s", result.output.data ? result.output.data : "");
    char *line = xformat("\n%s_variant T ", entry);
    ok = ok && (strstr(listing, line) || output_refuse(path, err));
    free(line);
    free(listing);
    process_result_clear(&result);
    free(file);
    free(nm);
    return ok;
}

bool library_check_output(const char *path, const char *entry, const char *abi, struct error *err)
{
    char *import_library = xformat("%s.a", path);
    bool ok = check_file(path, entry, abi, err) &&
              (!text_ends_with(path, ".dll") || check_file(import_library, entry, abi, err));
    free(import_library);
    return ok;
}
