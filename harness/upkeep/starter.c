#include "upkeep/starter.h"

static void starter_free(void *starter) {
    g_string_free(((Starter *)starter)->text, TRUE);
    g_free(starter);
}

GString *starter_add(GPtrArray *starters, const char *path, const char *text) {
    Starter starter = {path, g_string_new(text)};
    g_ptr_array_add(starters, g_memdup2(&starter, sizeof starter));
    return starter.text;
}

static void add_examples(GPtrArray *starters) {
    starter_add(
        starters, "rules/matrix.rules",
        "# Which columns a file runs in, and how its process is set up. With no rule, each\n"
        "# test runs in legacy and in pir. One rule a line:\n"
        "#   ACTION PATTERN [ARGUMENT...] [if CONDITION...]  # reason\n"
        "#\n"
        "# modes    tests/export/*  legacy pt pir\n"
        "# path     *  src                        # import path, from the root\n"
        "# env      test_sot_*  MIN_GRAPH_SIZE=0\n"
        "# timeout  test_train  600               # seconds for each case\n");
    starter_add(starters, "rules/parallel.rules",
                "# Tests run side by side unless a rule limits them.\n"
                "#\n"
                "# parallel  test_conv*  max=4            # at most four of these at once\n"
                "# parallel  test_save   each=1           # its columns write the same files\n");
    starter_add(starters, "rules/serial.rules",
                "# Tests that need the machine to themselves.\n"
                "#\n"
                "# serial  test_big_model  # takes all the memory\n");
    starter_add(starters, "rules/disabled.rules",
                "# Tests that do not run. 'irmatrix rules check' asks for a reason for each.\n"
                "#\n"
                "# disable  test_fork  if platform=windows  # needs fork\n");
}

GPtrArray *starters_choose(const Inventory *inventory) {
    GPtrArray *starters = g_ptr_array_new_with_free_func(starter_free);
    if (paddle_is_checkout())
        paddle_add_starters(starters, inventory);
    else
        add_examples(starters);
    starter_add(
        starters, "rules/expected.rules",
        "# Known failures. After a run, 'irmatrix rules update' adds the new ones here and\n"
        "# removes those that pass.\n");
    return starters;
}
