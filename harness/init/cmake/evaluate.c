#include "init/cmake/evaluate.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "init/cmake/if_condition.h"
#include "init/cmake/variable_commands.h"
#include "rules/source.h"

enum { MAX_STEPS = 1000000 }; /* Paddle's tree takes about a tenth of that */

typedef struct {
    const GPtrArray *commands;
    guint start, end;
} CmakeBlock;

typedef struct {
    CmakeProject *project;
    CmakeScope *scope;
    const char *folder;
    int depth;
} CmakeFrame;

typedef enum { FLOW_ON, FLOW_CONTINUE, FLOW_BREAK, FLOW_RETURN } Flow;

static Flow run_block(CmakeFrame frame, CmakeBlock block);

static void note_fault(CmakeFrame frame, const char *file, int line, const char *what) {
    if (!g_hash_table_contains(frame.project->faults, frame.folder))
        g_hash_table_insert(frame.project->faults, g_strdup(frame.folder),
                            g_strdup_printf("%s:%d: %s", file, line, what));
}

static Flow cannot_follow(CmakeFrame frame, const CmakeCommand *command) {
    g_autofree char *what = g_strdup_printf("init cannot follow this %s()", command->name);
    note_fault(frame, command->file, command->line, what);
    return FLOW_ON;
}

static const CmakeCommand *command_at(CmakeBlock block, guint place) {
    return block.commands->pdata[place];
}

static bool opens_block(const char *name) {
    static const char *const names[] = {"if", "foreach", "while", "function", "macro", NULL};
    return g_strv_contains(names, name);
}

/* The end command that belongs to the one at the block's start, or with `or_else` an else before
 * that. The block's end if there is none. */
static guint find_end(CmakeBlock block, bool or_else) {
    int depth = 0;
    for (guint i = block.start + 1; i < block.end; i++) {
        const char *name = command_at(block, i)->name;
        depth += opens_block(name) - (g_str_has_prefix(name, "end") && opens_block(name + 3));
        if (depth < 0 || (depth == 0 && or_else && g_str_has_prefix(name, "else")))
            return i;
    }
    return block.end;
}

static Flow run_if(CmakeFrame frame, CmakeBlock block) {
    for (; block.start < block.end; block.start = find_end(block, true)) {
        const CmakeCommand *command = command_at(block, block.start);
        bool holds = g_str_equal(command->name, "else");
        if (!holds && !cmake_condition(frame.scope, command, frame.project->tests, &holds))
            return cannot_follow(frame, command);
        if (holds)
            return run_block(frame,
                             (CmakeBlock){block.commands, block.start + 1, find_end(block, true)});
    }
    return FLOW_ON;
}

static GPtrArray *loop_items(const CmakeScope *scope, const GPtrArray *words) {
    GPtrArray *items = array_of_strings();
    bool has_keywords = g_strcmp0(array_at(words, 1), "IN") == 0;
    bool names_lists = false;
    for (guint i = 1 + has_keywords; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (has_keywords && (g_str_equal(word, "LISTS") || g_str_equal(word, "ITEMS")))
            names_lists = g_str_equal(word, "LISTS");
        else if (names_lists)
            g_ptr_array_extend_and_steal(items, cmake_split(cmake_get(scope, word)));
        else
            g_ptr_array_add(items, g_strdup(word));
    }
    return items;
}

static Flow run_foreach(CmakeFrame frame, CmakeBlock block, const GPtrArray *words) {
    if (!words->len || g_strcmp0(array_at(words, 1), "RANGE") == 0)
        return cannot_follow(frame, command_at(block, block.start));
    g_autoptr(GPtrArray) items = loop_items(frame.scope, words);
    g_autofree char *before = g_strdup(cmake_get(frame.scope, words->pdata[0]));
    block.start++;
    Flow flow = FLOW_ON;
    for (guint i = 0; i < items->len && flow != FLOW_BREAK && flow != FLOW_RETURN; i++) {
        cmake_set(frame.scope, words->pdata[0], items->pdata[i]);
        flow = run_block(frame, block);
    }
    cmake_set(frame.scope, words->pdata[0], before);
    return flow == FLOW_RETURN ? flow : FLOW_ON;
}

static const char *function_name(const CmakeCommand *command) {
    const CmakeArgument *name = array_at(command->arguments, 0);
    return name && g_str_equal(command->name, "function") ? name->text : "";
}

static void define_function(CmakeProject *project, CmakeBlock block) {
    g_hash_table_insert(project->functions,
                        g_ascii_strdown(function_name(command_at(block, block.start)), -1),
                        g_memdup2(&block, sizeof block));
}

static void call_function(CmakeFrame frame, CmakeBlock function, GPtrArray *words) {
    g_auto(CmakeScope) scope = cmake_scope_new(frame.scope);
    const GPtrArray *header = command_at(function, function.start++)->arguments;
    guint named = MIN(header->len - 1, words->len);
    for (guint i = 0; i < named; i++)
        cmake_set(&scope, ((CmakeArgument *)header->pdata[i + 1])->text, words->pdata[i]);
    cmake_set_list(&scope, "ARGV", array_vector(words), words->len);
    cmake_set_list(&scope, "ARGN", array_vector(words) + named, words->len - named);
    frame.scope = &scope;
    run_block(frame, function);
}

/* An empty block if the file cannot be read. */
static CmakeBlock read_text(CmakeFrame frame, const char *text, const char *file) {
    int line = 1;
    GPtrArray *commands = text ? cmake_parse(text, file, &line) : NULL;
    if (commands)
        g_ptr_array_add(frame.project->files, commands);
    else
        note_fault(frame, file, line, text ? "this is no CMake command" : "it cannot be read");
    return (CmakeBlock){commands, 0, commands ? commands->len : 0};
}

static CmakeBlock read_file(CmakeFrame frame, const char *path) {
    g_autofree char *text = file_read(path, SOURCE_LIMIT, NULL, NULL);
    g_autofree char *file = path_relative(path, place_root());
    return read_text(frame, text, g_intern_string(file));
}

static void run_folder(CmakeFrame frame, const char *name) {
    g_autofree char *folder = g_canonicalize_filename(name, frame.folder);
    g_autofree char *path = g_build_filename(folder, "CMakeLists.txt", NULL);
    g_auto(CmakeScope) scope = cmake_scope_new(frame.scope);
    /* Paddle's build copies its tests, so a path in the build stands for the same in the source. */
    cmake_set(&scope, "CMAKE_CURRENT_SOURCE_DIR", folder);
    cmake_set(&scope, "CMAKE_CURRENT_BINARY_DIR", folder);
    cmake_set(&scope, "CMAKE_CURRENT_LIST_DIR", folder);
    frame.scope = &scope;
    frame.folder = folder;
    run_block(frame, read_file(frame, path));
}

/* The block has one command, and its body if it has one. */
static Flow run_command(CmakeFrame frame, CmakeBlock block) {
    const CmakeCommand *command = command_at(block, block.start);
    const char *name = command->name;
    if (g_str_equal(name, "if"))
        return run_if(frame, block);
    g_autoptr(GPtrArray) words = cmake_words(frame.scope, command, NULL);
    const CmakeBlock *function = g_hash_table_lookup(frame.project->functions, name);
    if (words && g_str_equal(name, "foreach"))
        return run_foreach(frame, block, words);
    if (words && words->len && g_str_equal(name, "include")) {
        g_autofree char *path = g_canonicalize_filename(words->pdata[0], frame.folder);
        if (g_str_has_suffix(words->pdata[0], ".cmake")) /* a bare name is a module of the build */
            run_block(frame, read_file(frame, path));
        return FLOW_ON;
    }
    if (*function_name(command))
        define_function(frame.project, block);
    else if (!words || opens_block(name) ||
             (cmake_is_computing(name) && !cmake_compute(frame.scope, name, words)))
        cannot_follow(frame, command);
    else if (function)
        call_function(frame, *function, words);
    else if (words->len && g_str_equal(name, "add_subdirectory"))
        run_folder(frame, words->pdata[0]);
    else if (!cmake_is_computing(name) &&
             !ctests_apply(frame.project->tests, frame.folder, name, words))
        EACH (char, word, words)
            g_hash_table_add(frame.project->passed_over, g_strdup(word));
    return g_str_equal(name, "return")     ? FLOW_RETURN
           : g_str_equal(name, "break")    ? FLOW_BREAK
           : g_str_equal(name, "continue") ? FLOW_CONTINUE
                                           : FLOW_ON;
}

static Flow run_block(CmakeFrame frame, CmakeBlock block) {
    Flow flow = FLOW_ON;
    frame.depth++;
    while (flow == FLOW_ON && block.start < block.end) {
        const CmakeCommand *command = command_at(block, block.start);
        guint end = opens_block(command->name) ? find_end(block, false) : block.start;
        if (frame.depth > CMAKE_MAX_DEPTH)
            frame.project->steps = MAX_STEPS;
        if (end == block.end || frame.project->steps >= MAX_STEPS) {
            note_fault(frame, command->file, command->line,
                       end == block.end ? "this block has no end"
                                        : "init stops after a million commands, or 100 levels");
            return FLOW_RETURN;
        }
        frame.project->steps++;
        flow = run_command(frame, (CmakeBlock){block.commands, block.start, end});
        block.start = end + 1;
    }
    return flow;
}

CmakeProject *cmake_project_new(const GPtrArray *definitions) {
    CmakeProject project = {ctests_new(),
                            table_by_string(g_free),
                            table_by_string(NULL),
                            table_by_string(g_free),
                            g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                            cmake_scope_new(NULL)};
    EACH (char, definition, definitions) {
        g_autofree char *name = g_strndup(definition, strcspn(definition, ":="));
        cmake_set(&project.top, name, strchr(definition, '=') + 1);
    }
    return g_memdup2(&project, sizeof project);
}

void cmake_project_free(CmakeProject *project) {
    g_hash_table_unref(project->tests);
    g_hash_table_unref(project->faults);
    g_hash_table_unref(project->passed_over);
    g_hash_table_unref(project->functions);
    g_ptr_array_unref(project->files);
    cmake_scope_clear(&project->top);
    g_free(project);
}

void cmake_import_function(CmakeProject *project, const char *text, const char *file,
                           const char *name) {
    CmakeBlock rest = read_text((CmakeFrame){project, &project->top, "/"}, text, file);
    for (; rest.start < rest.end; rest.start++)
        if (g_str_equal(function_name(command_at(rest, rest.start)), name))
            define_function(project,
                            (CmakeBlock){rest.commands, rest.start, find_end(rest, false)});
}

void cmake_run_text(CmakeProject *project, const char *text, const char *file) {
    CmakeFrame frame = {project, &project->top, "/"};
    run_block(frame, read_text(frame, text, file));
}

void cmake_add_folder(CmakeProject *project, const char *folder) {
    run_folder((CmakeFrame){project, &project->top, "/"}, folder);
}
