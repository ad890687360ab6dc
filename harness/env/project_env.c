#include "env/project_env.h"

#include "base/array.h"
#include "base/files.h"
#include "base/program.h"
#include "env/env_cache.h"
#include "env/interpreter.h"
#include "env/wheels.h"

typedef struct {
    const char *version;
    const char *plain_python;
    const Requirements *requirements;
} ProjectEnvironment;

static char *site_folder(const char *python, GError **error) {
    const char *code = "import sysconfig; print(sysconfig.get_path('purelib'), end='')";
    return program_output((const char *[]){python, "-Ic", code, NULL}, NULL, error);
}

static bool pip(const char *python, const char *const *words, GError **error) {
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    const char *start[] = {python, "-Im", "pip", "--quiet", "--disable-pip-version-check", NULL};
    array_add_all(command, start);
    array_add_all(command, words);
    return program_run((const char *const *)array_vector(command), NULL, error);
}

/* Without its dependencies, which join the other lines so that Paddle can be left out of them. */
static bool add_project(const char *python, const char *project, GString *lines, GError **error) {
    /* A folder is installed in place, and what it builds there must last. */
    g_autofree char *path = g_strndup(project, strcspn(project, "["));
    g_autoptr(json_t) needed =
        g_file_test(path, G_FILE_TEST_IS_DIR)
            ? interpreter_ask_in_place(python, "project", json_text(project), error)
            : interpreter_ask(python, "project", json_text(project), NULL, error);
    size_t index;
    json_t *line;
    json_array_foreach (needed, index, line)
        if (!requirement_is_paddle(json_string_value(line)))
            g_string_append_printf(lines, "%s\n", json_string_value(line));
    return needed != NULL;
}

static bool install(const ProjectEnvironment *wanted, const char *folder, const char *python,
                    GError **error) {
    g_autoptr(GString) lines = g_string_new(NULL);
    EACH (char, line, wanted->requirements->lines)
        g_string_append_printf(lines, "%s\n", line);
    EACH (char, project, wanted->requirements->projects)
        if (!add_project(python, project, lines, error))
            return false;
    g_autofree char *list = g_build_filename(folder, "requirements.txt", NULL);
    g_autofree char *limits = g_build_filename(folder, "constraints.txt", NULL);
    const char *numpy = wheels_numpy_limit(wanted->version);
    if (!file_write(list, lines->str, -1, error) ||
        !file_write(limits, numpy ? numpy : "", -1, error))
        return false;
    g_autoptr(GError) failure = NULL;
    if (pip(python, (const char *[]){"install", "-r", list, "-c", limits, NULL}, &failure))
        return true;
    g_autofree char *complaint =
        requirements_name_origins(wanted->requirements, list, failure->message);
    return fail(error, "%s", complaint);
}

/* A requirement of a requirement may have brought another Paddle, which would hide the right one.
 */
static bool remove_other_paddles(const char *python, const char *site, GError **error) {
    g_autoptr(GPtrArray) names = folder_names(site, error);
    EACH (char, name, names) {
        g_autofree char *package = g_strndup(name, strcspn(name, "-"));
        if (g_str_has_suffix(name, ".dist-info") && requirement_is_paddle(package) &&
            !pip(python, (const char *[]){"uninstall", "--yes", package, NULL}, error))
            return false;
    }
    return names != NULL;
}

static bool make(const char *folder, const void *data, GError **error) {
    const ProjectEnvironment *wanted = data;
    print_error("installing the project's requirements for Paddle %s into %s, once",
                wanted->version, folder);
    g_autofree char *python = g_build_filename(folder, "bin/python", NULL);
    const char *create[] = {wanted->plain_python, "-Im", "venv", "--without-pip", folder, NULL};
    g_autofree char *site = program_run(create, NULL, error) ? site_folder(python, error) : NULL;
    g_autofree char *plain_site = site ? site_folder(wanted->plain_python, error) : NULL;
    /* Such files are read in the order of their names, and this one must come last. */
    g_autofree char *link = plain_site ? g_build_filename(site, "~paddle.pth", NULL) : NULL;
    return link && file_write(link, plain_site, -1, error) &&
           install(wanted, folder, python, error) && remove_other_paddles(python, site, error);
}

char *project_env_python(const char *version, const Requirements *requirements, GError **error) {
    g_autofree char *plain = wheels_python(version, error);
    if (!plain)
        return NULL;
    g_autofree char *name = g_strdup_printf("paddle-%s-with-%.16s", version,
                                            g_checksum_get_string(requirements->digest));
    char *python =
        env_cache_python(name, make, &(ProjectEnvironment){version, plain, requirements}, error);
    if (!python) {
        g_prefix_error(error, "cannot install the requirements for Paddle %s: ", version);
        if (error)
            (*error)->code = ERROR_OF_REQUIREMENTS;
    }
    return python;
}
