#include "report/reports.h"

#include "record/output.h"
#include "report/ci/ci.h"
#include "report/page/page.h"
#include "report/terminal/upgrade_report.h"

bool reports_write(const Results *results, const char *folder, GError **error) {
    g_autoptr(Summary) summary = summary_new(results);
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    g_autofree char *junit = g_build_filename(folder, "junit.xml", NULL);
    return output_check(folder, "index.html", error) && output_check(folder, "junit.xml", error) &&
           page_write(summary, folder, page, error) && junit_write(summary, folder, junit, error) &&
           (!summary->is_upgrade || upgrade_write_json(results, folder, error)) &&
           github_write(summary, error);
}
