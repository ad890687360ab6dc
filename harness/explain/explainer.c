#include "explain/explainer.h"

#include "base/array.h"
#include "base/files.h"
#include "base/program.h"
#include "base/tree.h"
#include "env/interpreter.h"

json_t *explainer_ask(const GPtrArray *interpreters, json_t *job, GError **error) {
    json_t *described = json_array();
    EACH (Interpreter, python, interpreters)
        json_array_append_new(described, json_pack("{so so}", "program", json_text(python->program),
                                                   "version", json_text(python->version)));
    json_object_set_new(job, "interpreters", described);
    g_autofree char *text = json_dumps(job, JSON_COMPACT);
    json_decref(job);
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autofree char *path = g_build_filename(scratch, "job.json", NULL);
    /* The last is usually the newest Python, which can parse the most. */
    const Interpreter *python = interpreters->pdata[interpreters->len - 1];
    g_autoptr(GPtrArray) command = interpreter_command(python->program, "_explain.command");
    g_ptr_array_add(command, g_strdup(path));
    g_auto(GStrv) environment = interpreter_environment(g_get_environ());
    g_autofree char *output =
        file_write(path, text, -1, error)
            ? program_output((const char *const *)array_vector(command), environment, error)
            : NULL;
    tree_remove(scratch);
    json_error_t fault;
    json_t *answer = output ? json_loads(output, 0, &fault) : NULL;
    if (output && !answer)
        fail(error, "%s gave no answer: %s", python->program, fault.text);
    return answer;
}
