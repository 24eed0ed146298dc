#include "app/cli/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace lrlab::cli {
namespace {

constexpr const char* wipeLine = "\r\x1b[K";

Step terminalColumns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

bool WorkLine::show(const std::string& activity, double share) {
    if (isatty(STDERR_FILENO) == 1) {
        std::cerr << cat(wipeLine, activity, ": ", std::lround(100 * share), "%");
    }
    return true;
}

void WorkLine::hide() { std::cerr << (isatty(STDERR_FILENO) == 1 ? wipeLine : ""); }

ProgressBar::ProgressBar() : onTerminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
    if (lastShown_) {
        std::cerr << wipeLine;
    }
}

void ProgressBar::show(const Experiment& experiment) {
    const auto now = std::chrono::steady_clock::now();
    if (!onTerminal_ || (lastShown_ && now - *lastShown_ < std::chrono::milliseconds(100))) {
        return;
    }
    lastShown_ = now;
    const Progress progress = experiment.progress();
    const Step columns = terminalColumns();
    const Step width = std::clamp<Step>(columns - 56, 4, 30);
    const Step filled = width * progress.done / std::max<Step>(1, progress.total);
    const std::string line = cat(
        "[", std::string(static_cast<std::size_t>(filled), '#'),
        std::string(static_cast<std::size_t>(width - filled), '-'), "] ", progress.done, "/", progress.total,
        progress.validating > 0 ? cat("  validating ", std::lround(100 * progress.validating), "%")
                                : (progress.loss ? "  loss " + brief(*progress.loss) : ""),
        progress.secondsLeft ? "  " + timeSpan(*progress.secondsLeft) + " left" : "");
    std::cerr << wipeLine + line.substr(0, static_cast<std::size_t>(columns - 1));
}

} // namespace lrlab::cli
