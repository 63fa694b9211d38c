// Whole files, folders and paths.
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

// For reading. On failure -1, and errno says why.
int file_open(const char *path);

// From now on, file_open() and its users refuse this thread all but regular files, and all in or
// through /proc. Landlock guards neither pipes nor a process's own memory and environment.
void file_require_regular(void);

// Appends the file's bytes to `out`. A file that is missing or above `limit` is an input error.
bool file_read(const char *path, size_t limit, struct text *out, struct error *err);

// The same for a path of our own choosing in /proc or /sys, on any thread.
bool file_read_system(const char *path, size_t limit, struct text *out);

// Replaces `path` in one step, so that readers see the old contents or the new.
bool file_write(const char *path, const void *bytes, size_t size, mode_t mode, struct error *err);

// Returns once the file and its name would outlast a power cut.
bool file_sync(const char *path, struct error *err);

// Writes all of `bytes`, through short writes and signals. On failure errno says why.
bool file_write_all(int fd, const void *bytes, size_t size);

// Makes `path` anew, and its folders, from part of an open file.
bool file_copy_part(int from, off_t offset, size_t size, const char *path, mode_t mode,
                    struct error *err);

// A nameless file that holds `bytes`, open at its start. On failure -1, and errno says why.
int file_in_memory(const void *bytes, size_t size);

// fcntl() on one byte: `command` is F_OFD_SETLK or F_OFD_SETLKW, and `type` F_WRLCK or its like.
bool file_lock_byte(int fd, int command, short type, off_t byte);

// True for a regular file, or a link to one.
bool file_exists(const char *path);
bool file_exists_in(const char *folder, const char *path);

// Makes the folder and its missing parents.
bool folder_make(const char *path, mode_t mode, struct error *err);

// False, too, for what cannot be listed.
bool folder_is_empty(const char *path);

// Removes a file, or a folder and all in it, as far as it can. Follows no links.
void folder_remove(const char *path);

// $TMPDIR, else /tmp.
NEVER_NULL const char *folder_temporary(void);

// A new folder there, whose name starts with `prefix`, to be freed. Removes older ones that their
// owners left behind, which are those that nobody holds a flock() on.
char *folder_make_scratch(const char *prefix, struct error *err);

// True for a relative path without "..".
bool path_stays_inside(const char *path);

// True if `path` is `folder`, or lies beneath it. Both are absolute and normal.
bool path_is_within(const char *path, const char *folder);

// How many "../" it starts with.
size_t path_levels_up(const char *path);

// `name` itself if it is absolute.
NEVER_NULL char *path_join(const char *folder, const char *name);

// "a/b.tar.c" has the folder "a", the name "b.tar.c", the stem "b.tar" and the extension ".c".
NEVER_NULL char *path_folder(const char *path);
NEVER_NULL const char *path_name(const char *path);
NEVER_NULL char *path_stem(const char *path);
NEVER_NULL const char *path_extension(const char *path);

// `path` without "." and "name/..". Unless `folder` is null, the path is followed from there, and a
// ".." stays where a link gives it another meaning.
NEVER_NULL char *path_normal(const char *folder, const char *path);

// A text, to be freed, that changes when the file is written or replaced. Null if it is missing.
char *file_stamp(const char *path);
