#pragma once

#include "core/base/long_work.h"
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

/// A line on a terminal for work that is no experiment. Ctrl-C stops that by ending the program.
class WorkLine final : public WorkDisplay {
public:
    bool show(const std::string& activity, double share) override;
    void hide() override;
};

} // namespace lrlab::cli
