#pragma once

#include "core/export/export_target.h"

namespace lrlab {

/// A design on its way to a target.
/// A target's own scheduler is taken only if its values match the plan's, or it defines the kind. What the
/// target gives up is noted here, and becomes a refusal or, under `--approximate`, a notice.
struct Draft {
    /// Its project is the design as exported, with no data or model. A target may simplify the rest.
    Plan plan;
    bool perEpoch = false;
    std::vector<Compromise> compromises;
    Strings notices;
    /// The rows of one update in the design's own task; 0 when that is not known.
    Step tunedRows = 0;
    std::optional<ResumePoint> resumption;
    Answers answers;
    /// What the user must do to get the design's `ema`; empty when the export keeps it.
    std::string averaging = "this export keeps no average of the weights, which changes nothing in training";

    Step steps() const { return plan.timeline.steps; }
    Step accumulate() const { return plan.project.settings.whole("accumulate"); }
    std::optional<double> clipNorm() const;
    bool freezes() const;
    /// Whether some group that decays spares its biases and norms.
    bool sparesNorms() const;

    /// Both drop repeats, since groups share what they inherit.
    void compromise(Compromise made);
    void notice(const std::string& text);
};

Draft makeDraft(const Plan& design, const ExportOptions& options);

/// The path of the group's curve in the project: in the group if it has its own.
std::string curvePath(const Project& project, std::size_t group, Channel channel);

/// An export of text that is already made.
Export textExport(std::string fileName, std::string text, std::string usage = {});

} // namespace lrlab
