#include "report/page/page_assets.h"
#include "base/embed.h"

#define PART(name) ".incbin \"harness/report/page/" name "\"\n"

EMBED(page_html, PART("page.html"));
EMBED(page_css,
      PART("page.css") PART("matrix.css") PART("work.css") PART("values.css") PART("history.css"));
EMBED(page_js, PART("data.js") PART("overview.js") PART("values.js") PART("work.js")
                   PART("history.js") PART("matrix.js") PART("detail.js") PART("main.js"));
EMBED(modes_html, PART("modes.html"));
