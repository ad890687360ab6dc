#include "session/why/bisect.h"

#include <stdlib.h>

/* One that is installed costs next to nothing, however little it narrows the search. Returns 0 if
 * none is left. */
static guint choose_between(const Bisection *bisection, Boundary boundary,
                            const bool *is_undecided) {
    guint best = 0;
    guint least = G_MAXUINT;
    for (guint i = boundary.before + 1; i < boundary.after; i++) {
        guint cost = abs((int)(boundary.before + boundary.after) - 2 * (int)i) +
                     (bisection->is_ready(i, bisection->data) ? 0 : 2 * bisection->count);
        if (!is_undecided[i] && cost < least) {
            best = i;
            least = cost;
        }
    }
    return best;
}

Boundary bisect(const Bisection *bisection) {
    Boundary boundary = {0, bisection->count - 1, RELEASE_UNDECIDED, RELEASE_UNDECIDED};
    while (boundary.before < boundary.after &&
           (boundary.from = bisection->try_release(boundary.before, bisection->data)) ==
               RELEASE_UNDECIDED)
        boundary.before++;
    if (boundary.from == RELEASE_STOP)
        return boundary;
    while (boundary.before < boundary.after &&
           (boundary.to = bisection->try_release(boundary.after, bisection->data)) ==
               RELEASE_UNDECIDED)
        boundary.after--;
    if (boundary.to == RELEASE_STOP || boundary.to == RELEASE_UNDECIDED)
        return (Boundary){boundary.after, .from = boundary.to};
    g_autofree bool *is_undecided = g_new0(bool, bisection->count);
    for (guint middle; boundary.from != boundary.to &&
                       (middle = choose_between(bisection, boundary, is_undecided));) {
        ReleaseResult result = bisection->try_release(middle, bisection->data);
        if (result == RELEASE_STOP)
            return (Boundary){middle, .from = RELEASE_STOP};
        if (result == RELEASE_UNDECIDED)
            is_undecided[middle] = true;
        else if (result == boundary.from)
            boundary.before = middle;
        else
            boundary.after = middle;
    }
    return boundary;
}
