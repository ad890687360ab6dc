/* Any text can be followed as CMake, within the limits. */
#include "init/cmake/evaluate.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(CmakeProject) project = cmake_project_new(NULL);
    cmake_run_text(project, text, "fuzzed");
    return 0;
}
