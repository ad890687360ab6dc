/* The files of report/page/, built into the program. */
#pragma once

extern const char page_html[];
extern const char page_css[];
extern const char page_js[];
extern const char modes_html[];
