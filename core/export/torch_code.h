#pragma once

#include "core/export/curve_functions.h"
#include "core/export/draft.h"
#include "core/export/template.h"
#include "core/export/torch_optimizers.h"

namespace lrlab {

/// What runs the code.
struct TorchHost {
    std::string name;
    /// Its oldest version that the code runs in, such as `Lightning 2.2`; empty for torch alone.
    std::string oldest;
    /// The user's own loop, which does its own clipping.
    bool ownLoop = false;
    bool takesClosure = false;
    /// It can step the scheduler once an epoch. Any other host walks the same stairs update by update.
    bool stepsPerEpoch = true;
    /// It makes the optimizer itself.
    bool makesOptimizer = false;
};

/// `make_optimizer` and `make_scheduler`, for every target that runs on torch. It writes the design as data,
/// and says which blocks of the Python package's `standalone` code that needs.
class TorchCode {
public:
    /// Throws an ExportRefusal for an optimizer that torch or the host cannot run.
    TorchCode(Draft& draft, TorchHost host);

    /// Of the conditions of the templates, such as `closure`, `groups` and `per_epoch`.
    const Conditions& needs() const { return needs_; }

    /// What the host is to clip to. With frozen groups the optimizer clips by itself.
    std::optional<double> hostClipNorm() const;

    /// The file, with the host's own part last.
    Export file(const std::string& usage, const std::string& hostPart = {}) const;

private:
    void checkOptimizers();
    void checkEpochs();
    Keywords stageEntries(std::size_t index, std::size_t stage);
    Keywords groupEntries(std::size_t index);
    std::string curveOf(const PlannedCurve& curve);
    /// Keeps the blocks of those names when `holds`.
    bool needIf(bool holds, std::initializer_list<const char*> blocks);

    Draft& draft_;
    const Plan& plan_;
    TorchHost host_;
    CurveFunctions functions_;
    Conditions needs_;
    Keywords constants_;
    std::string groups_;
};

} // namespace lrlab
