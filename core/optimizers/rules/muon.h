#pragma once

#include "core/optimizers/optimizer_kind.h"

namespace lrlab {

/// `torch.optim.Muon`, by Keller Jordan and others (2024).
struct Muon {
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "muon",
             .label = "Muon",
             .help = "Steps along the momentum with all its singular values set near 1. For matrices only.",
             .fields = optimizerFields(
                 {flagField("nesterov", "Nesterov", "Looks ahead: blends G into M once more.", true),
                  wholeField("ns_steps", "Iterations", "Newton–Schulz iterations to orthogonalise with.", 5.0,
                             Bounds::between(1, 99)),
                  {.name = "ns_coefficients",
                   .label = "Polynomial",
                   .help = "The coefficients of x, x³ and x⁵ in each iteration.",
                   .type = FieldType::Numbers,
                   .fallback = Numbers{3.4445, -4.775, 2.0315},
                   .fewestItems = 3,
                   .mostItems = 3,
                   .advanced = true},
                  {.name = "adjust_lr_fn",
                   .label = "Shape factor",
                   .help = "a is √max(1, rows / columns), or to suit AdamW's rates 0.2·√max(rows, columns).",
                   .type = FieldType::Choice,
                   .fallback = std::string("original"),
                   .choices = {"original", "match_rms_adamw"},
                   .advanced = true},
                  epsilonField(1e-7)},
                 true)},
            {.rule = {"M ← μ·M + (1 − μ)·G", "O ← orthogonalise(M)", "W ← W − lr·a·O"},
             .momentum = {{0.95, "μ"}},
             .decay = 0.1,
             .reach = Reach::EachMatrix,
             .networkRate = 0.02,
             .lengthPower = 0.25,
             .torchDecoupledClass = "torch.optim.Muon"}};
        return kind;
    }
};

} // namespace lrlab
