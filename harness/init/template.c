#include "init/template.h"
#include "init/project_layout.h"

static void template_free(void *file) {
    g_string_free(((Template *)file)->text, TRUE);
    g_free(file);
}

static void add_examples(GPtrArray *templates, const TestIndex *tests) {
    GString *matrix = template_add(
        templates, "rules/matrix.rules",
        "# Which columns a file runs in, and how its process is set up. With no rule, each\n"
        "# test runs in legacy and in pir. One rule a line:\n"
        "#   ACTION PATTERN [ARGUMENT...] [if CONDITION...]  # reason\n"
        "#\n"
        "# modes    tests/export/*  legacy pt pir\n"
        "# script   examples/*.py  --epochs 1     # each file is one case\n"
        "# env      test_sot_*  MIN_GRAPH_SIZE=0\n"
        "# timeout  test_train  600               # seconds for each case\n\n");
    project_layout_add_rules(matrix, tests);
    template_add(templates, "rules/parallel.rules",
                 "# Tests run side by side unless a rule limits them.\n"
                 "#\n"
                 "# parallel  test_conv*  max=4            # at most four of these at once\n"
                 "# parallel  test_save   each=1           # its columns use the same port\n");
    template_add(templates, "rules/serial.rules",
                 "# Tests that need the machine to themselves.\n"
                 "#\n"
                 "# serial  test_big_model  # takes all the memory\n");
    template_add(templates, "rules/disabled.rules",
                 "# Tests that do not run. 'irmatrix rules check' asks for a reason for each.\n"
                 "#\n"
                 "# disable  test_fork  if platform=windows  # needs fork\n");
}

GPtrArray *templates_choose(const TestIndex *tests, char **definitions) {
    GPtrArray *templates = g_ptr_array_new_with_free_func(template_free);
    if (paddle_is_checkout())
        paddle_add_templates(templates, tests, definitions);
    else
        add_examples(templates, tests);
    template_add(
        templates, "rules/expected.rules",
        "# Known failures. After a run, 'irmatrix rules update' adds the new ones here and\n"
        "# removes those that pass.\n");
    return templates;
}
