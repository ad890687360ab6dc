#include "base/program.h"

#include "base/text.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Closes the file, and returns what it held. */
static char *take_text(int file) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    close(file);
    return text ? text : g_strdup("");
}

/* Files in place of pipes, which a process that the program leaves behind would hold open. */
bool program_exchange(Program program, char **output, GError **error) {
    const char *const *argv = program.argv;
    const char *input = program.input ? program.input : "";
    int in = memfd_create("in", MFD_CLOEXEC);
    int out = memfd_create("out", MFD_CLOEXEC);
    int err = memfd_create("err", MFD_CLOEXEC);
    bool ran = (out >= 0 && err >= 0 && pwrite(in, input, strlen(input), 0) >= 0) ||
               fail_errno(error, "cannot start %s", argv[0]);
    GPid child = 0;
    ran = ran && g_spawn_async_with_fds(NULL, (char **)argv, program.environment,
                                        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                        program.setup, program.data, &child, in, out,
                                        program.shows_errors ? -1 : err, error);
    int status = -1;
    if (ran)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    close(in);
    *output = take_text(out);
    g_autofree char *complaints = take_text(err);
    if (!ran || status == 0)
        return ran;
    g_autofree char *shown = text_clip(g_strstrip(complaints), 2000);
    return fail(error, "%s failed%s%s", argv[0], *shown ? ":\n" : "", shown);
}

char *program_output(const char *const *argv, char **environment, GError **error) {
    g_autofree char *output = NULL;
    return program_exchange((Program){.argv = argv, .environment = environment}, &output, error)
               ? g_steal_pointer(&output)
               : NULL;
}

bool program_run(const char *const *argv, char **environment, GError **error) {
    g_autofree char *output = NULL;
    return program_exchange((Program){.argv = argv, .environment = environment}, &output, error);
}
