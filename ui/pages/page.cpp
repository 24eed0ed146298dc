#include "ui/pages/page.h"

#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

void Page::relay(const Plot& plot) {
    connect(&plot, &Plot::problem, this, &Page::problem);
    connect(&plot, &Plot::done, this, &Page::done);
}

} // namespace lrlab::ui
