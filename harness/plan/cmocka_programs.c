#include "plan/cmocka_programs.h"

#include "base/files.h"
#include "base/places.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

static bool file_holds(const char *path, const char *start, const char *wanted) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
    size_t length = mapped ? g_mapped_file_get_length(mapped) : 0;
    const char *bytes = length > strlen(start) ? g_mapped_file_get_contents(mapped) : NULL;
    return bytes && memcmp(bytes, start, strlen(start)) == 0 &&
           memmem(bytes, length, wanted, strlen(wanted));
}

bool cmocka_is_program(const char *path) {
    return !g_str_has_suffix(path, ".so") && !strstr(strrchr(path, '/'), ".so.") &&
           access(path, X_OK) == 0 && file_holds(path, ELFMAG, "_cmocka_run_group_tests");
}

bool cmocka_is_source(const char *path) {
    return file_holds(path, "", "cmocka.h");
}

char *cmocka_find_program(const char *source) {
    g_autofree char *beside = g_strndup(source, strlen(source) - strlen(".c"));
    g_autofree char *relative = path_relative(beside, place_root());
    /* An instrumented irmatrix, in build/FLAVOR, runs the programs of its own flavour. */
    g_autofree char *own = place_support(relative);
    g_autofree char *built = g_str_has_prefix(own, place_root()) && cmocka_is_program(own)
                                 ? g_steal_pointer(&own)
                                 : g_build_filename(place_root(), "build", relative, NULL);
    return cmocka_is_program(beside)  ? g_steal_pointer(&beside)
           : cmocka_is_program(built) ? g_steal_pointer(&built)
                                      : NULL;
}
