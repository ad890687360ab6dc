#include "trees/keeper/scripts.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };

/* What follows the #!, or NULL. */
static char *first_line(const Lookup *script, char *line) {
    g_autofree char *real = lookup_real_path(script);
    int file = access(real, X_OK) == 0 ? open(real, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    ssize_t length = read(file, line, LINE_BYTES - 1);
    close(file);
    line[MAX(length, 0)] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return g_str_has_prefix(line, "#!") ? line + 2 + strspn(line + 2, " \t") : NULL;
}

static void add_text(Call *call, GArray *words, const char *text) {
    Word address = tracee_push(&call->tracee, text, strlen(text) + 1);
    g_array_append_val(words, address);
}

/* All but the first of the arguments that were given, and the NULL after them. */
static bool add_arguments(Call *call, GArray *words) {
    Word address = call_argument(call, call->shape->other);
    Word word = address;
    for (int index = 0; word; index++) {
        if (!tracee_read(&call->tracee, address + index * sizeof word, &word, sizeof word))
            return false;
        if (index && word)
            g_array_append_val(words, word);
    }
    g_array_append_val(words, word);
    return true;
}

void scripts_start(Call *call, const Lookup *script, const char *typed) {
    char line[LINE_BYTES];
    bool is_candidate = script->entry.is_covered && S_ISREG(script->entry.status.st_mode);
    char *program = is_candidate ? first_line(script, line) : NULL;
    if (!program || !*program)
        return;
    char *option = program + strcspn(program, " \t");
    if (*option)
        *option++ = '\0';
    Lookup interpreter = call_new_lookup(call);
    int error = lookup_path(&interpreter, AT_FDCWD, program, FOLLOW_ALWAYS);
    if (!script->is_diverted && !interpreter.is_diverted)
        return;
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    add_text(call, words, program);
    if (*g_strstrip(option))
        add_text(call, words, option);
    add_text(call, words, call->shape->folder ? script->entry.path : typed);
    if (error || !add_arguments(call, words)) {
        call_answer(call, error ? -error : -EFAULT);
        return;
    }
    g_autofree char *real = lookup_real_path(&interpreter);
    call_set_text(call, call->shape->path, interpreter.is_diverted ? real : program);
    call_set_argument(call, call->shape->other,
                      tracee_push(&call->tracee, words->data, words->len * sizeof(Word)));
}
