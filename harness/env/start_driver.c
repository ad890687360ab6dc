#include "env/start_driver.h"

#include "base/array.h"
#include "base/places.h"
#include "base/program.h"
#include "trees/visit.h"

#include <signal.h>
#include <sys/prctl.h>

#define ANSWER_MARK '\x1e' /* since a sitecustomize may have printed something first */

GPtrArray *interpreter_command(const char *program, const char *module) {
    GPtrArray *command = array_of_strings();
    g_ptr_array_add(command, g_strdup(program));
    g_ptr_array_add(command, g_strdup("-uc"));
    /* The working directory is taken off the import path, so that it cannot shadow Paddle. */
    g_ptr_array_add(command, g_strdup_printf("import sys; sys.path[:] = filter(None, sys.path); "
                                             "from irmatrix.%s import main; main()",
                                             module));
    return command;
}

char **interpreter_environment(const char *program, char **environment) {
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *found = g_find_program_in_path("python3");
    g_autofree char *usual = found ? g_path_get_dirname(found) : NULL;
    bool is_replaced = g_strcmp0(g_environ_getenv(environment, "PATH"), g_getenv("PATH")) != 0;
    /* Moving /usr/bin to the front for no gain would hide the user's other programs. */
    if (is_replaced || g_strcmp0(folder, usual) != 0)
        environment = environment_prepend(environment, "PATH", folder);
    /* Paddle would build the custom ops of all its versions in one folder. */
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, program, -1);
    g_autofree char *name = g_strdup_printf("extensions/%.16s", digest);
    g_autofree char *extensions = place_cache(name);
    environment = g_environ_setenv(environment, "PADDLE_EXTENSION_DIR", extensions, FALSE);
    g_autofree char *driver = place_support("python");
    return environment_prepend(environment, "PYTHONPATH", driver);
}

/* `how` has all but the command and the input. */
static json_t *ask(const char *program, const char *tool, json_t *question, Program how,
                   GError **error) {
    g_autofree char *input = json_dumps(question, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(question);
    g_autoptr(GPtrArray) command = interpreter_command(program, "_tools.ask");
    g_ptr_array_add(command, g_strdup(tool));
    g_auto(GStrv) variables = interpreter_environment(
        program, how.environment ? g_strdupv(how.environment) : g_get_environ());
    g_autofree char *output = NULL;
    g_autoptr(GError) failure = NULL;
    how.argv = (const char *const *)array_vector(command);
    how.environment = variables;
    how.input = input;
    program_exchange(how, &output, &failure);
    /* An answer stands even if the process then fails, as in an exit handler of a conftest.py. */
    const char *mark = strrchr(output, ANSWER_MARK);
    json_t *answer = mark ? json_loads(mark + 1, JSON_DECODE_ANY, NULL) : NULL;
    if (!answer && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (!answer)
        fail(error, "%s gave no answer", program);
    return answer;
}

json_t *interpreter_ask(const char *program, const char *tool, json_t *question, char **environment,
                        GError **error) {
    g_autoptr(Visit) visit = visit_begin_apart();
    Program how = {.environment = environment, .setup = visit_enter, .data = visit};
    return ask(program, tool, question, how, error);
}

json_t *interpreter_ask_in_place(const char *program, const char *tool, json_t *question,
                                 GError **error) {
    return ask(program, tool, question, (Program){0}, error);
}

static void end_with_the_runner(void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGINT);
}

json_t *interpreter_ask_aloud(const char *program, const char *tool, json_t *question,
                              GError **error) {
    Program how = {.setup = end_with_the_runner, .shows_errors = true};
    return ask(program, tool, question, how, error);
}
