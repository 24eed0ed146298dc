#pragma once

#include "core/client/experiment.h"

#include <chrono>

namespace lrlab::cli {

/// One line on standard error, if that is a terminal. It is wiped at the end.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(const Experiment& experiment);

private:
    bool onTerminal_;
    std::optional<std::chrono::steady_clock::time_point> lastShown_;
};

} // namespace lrlab::cli
