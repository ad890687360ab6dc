#include "report/page_assets.h"

#define PART(name) ".incbin \"harness/report/page/" name "\"\n"
#define EMBED(symbol, parts)                                                                       \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n" parts                      \
            ".byte 0\n.popsection")

EMBED(page_html, PART("page.html"));
EMBED(page_css, PART("page.css") PART("matrix.css"));
EMBED(page_js,
      PART("data.js") PART("overview.js") PART("matrix.js") PART("detail.js") PART("main.js"));
EMBED(modes_html, PART("modes.html"));
