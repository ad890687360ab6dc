#include "env/checkout.h"

#include "base/files.h"
#include "base/places.h"
#include "base/program.h"

#include <string.h>

Checkout checkout_read(const char *out_folder) {
    g_autofree char *out = path_relative(out_folder, place_root());
    g_autofree char *excluded =
        g_strconcat(":(exclude,literal)", g_str_has_prefix(out, "..") ? ".git" : out, NULL);
    const char *command[] = {"git",
                             "-C",
                             place_root(),
                             "--no-optional-locks",
                             "status",
                             "--porcelain=v2",
                             "--branch",
                             "--no-ahead-behind",
                             "--untracked-files=normal",
                             "--",
                             ":/",
                             excluded,
                             ":(exclude)*.pyc",
                             NULL};
    g_autofree char *output = program_output(command, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    Checkout checkout = {0};
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "# branch.oid ") && !strchr(*line, '('))
            checkout.commit = g_intern_string(strrchr(*line, ' ') + 1);
        checkout.is_modified |= **line && **line != '#';
    }
    return checkout;
}
