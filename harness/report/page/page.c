#include "report/page/page.h"

#include "base/embed.h"
#include "base/files.h"
#include "report/page/page_data.h"

#define PART(name) ".incbin \"harness/report/page/" name "\"\n"

EMBED(page_html, PART("page.html"));
EMBED(page_css,
      PART("page.css") PART("matrix.css") PART("work.css") PART("values.css") PART("history.css"));
EMBED(page_js, PART("data.js") PART("overview.js") PART("values.js") PART("work.js")
                   PART("history.js") PART("matrix.js") PART("detail.js") PART("main.js"));
EMBED(modes_html, PART("modes.html"));

/* The link from the page to the run's folder: empty, or ending in a slash. */
static char *link_to(const char *folder, const char *path) {
    g_autofree char *target = g_canonicalize_filename(folder, NULL);
    g_autofree char *page = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_dirname(page);
    g_autofree char *relative = path_relative(target, base);
    g_autofree char *escaped = g_uri_escape_string(relative, "/", FALSE);
    return g_str_equal(relative, ".") ? g_strdup("") : g_strconcat(escaped, "/", NULL);
}

bool page_write(const Summary *summary, const char *folder, const char *path, GError **error) {
    g_autofree char *link = link_to(folder, path);
    g_autoptr(GString) page = g_string_new(page_html);
    /* The verdict stands in the markup, for viewers that run no script. */
    g_string_replace(page, "{{status}}", summary->green ? "green" : "red", 0);
    g_string_replace(page, "{{mark}}", summary->green ? "✓" : "✗", 0);
    g_string_replace(page, "/* style */", page_css, 1);
    g_autofree char *headline = g_markup_escape_text(summary->headline, -1);
    g_string_replace(page, "{{headline}}", headline, 0);
    page_add_matrix(page, summary, folder, link);
    page_add_work(page, summary);
    page_add_history(page, summary, folder);
    /* The details come last, so that the matrix is drawn while they load. */
    g_string_append_printf(page, "<script>\n%s</script>\n", page_js);
    page_add_details(page, summary, folder);
    return file_write(path, page->str, (gssize)page->len, error);
}
