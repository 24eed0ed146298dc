#pragma once

#include "core/analysis/decimator.h"
#include "core/results/run_result.h"

namespace lrlab::ui {

class StepView;

/// The rates that logs give, thinned for the view. Keeping up with a log costs what is new.
class LoggedRateLines {
public:
    /// One for each of its groups.
    std::vector<Polyline> of(const RunResult& result, const StepView& view);
    /// Of runs that nobody has asked for since the last call.
    void forgetUnused();

private:
    struct Known {
        std::map<std::string, Decimator> peaks;
        bool inUse = true;
    };

    std::map<RunId, Known> known_;
};

} // namespace lrlab::ui
