#pragma once

#include "core/optimizers/rules/second_order.h"

namespace lrlab {

/// `torch.optim.LBFGS`: algorithms 7.4, 3.5 and 3.6 of Nocedal and Wright's "Numerical Optimization".
struct Lbfgs {
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "lbfgs",
             .label = "L-BFGS",
             .help = "Learns curvature from its last steps, and iterates on each batch. It wants large ones.",
             .fields = optimizerFields(
                 {{.name = "line_search",
                   .label = "Line search",
                   .help = "Strong Wolfe searches for a length, from lr, at which the loss falls enough.",
                   .type = FieldType::Choice,
                   .fallback = std::string("none"),
                   .choices = {"none", "strong_wolfe"}},
                  wholeField("max_iter", "Iterations", "The most iterations on one step's batch.", 20.0,
                             Bounds::between(1, 10'000)),
                  wholeField("history_size", "History", "How many past iterations H is built from.", 100.0,
                             Bounds::between(1, 10'000)),
                  numberField("tolerance_grad", "Flat below", "Stops when no gradient is above this.", 1e-7),
                  numberField("tolerance_change", "Still below",
                              "Stops when the weights or the loss change by less than this.", 1e-9)}),
             .check = checkSecondOrder},
            {.rule = {"H ≈ inverse Hessian, from", "past changes of w and g", "w ← w − lr·H·g, repeatedly"},
             .reach = Reach::WholeModel,
             .cost = 20,
             .networkRate = 1,
             .surfaceRate = 1,
             .starter = {{"line_search", std::string("strong_wolfe")},
                         {"max_iter", 4.0},
                         {"history_size", 10.0}},
             .torchClass = "torch.optim.LBFGS"}};
        return kind;
    }
};

} // namespace lrlab
