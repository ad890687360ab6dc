#include "base/program.h"

#include "base/text.h"

char *program_output(const char *const *argv, char **environment, GError **error) {
    g_autofree char *output = NULL;
    g_autofree char *complaints = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaints, &status, error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    g_autofree char *shown = text_clip(g_strstrip(complaints), 2000);
    fail(error, "%s failed%s%s", argv[0], *shown ? ":\n" : "", shown);
    return NULL;
}

bool program_run(const char *const *argv, char **environment, GError **error) {
    g_autofree char *output = program_output(argv, environment, error);
    return output != NULL;
}
